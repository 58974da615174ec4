package io.rdmaconnect.connector.avro.registry;

import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;

/**
 * How to reach a registry.
 *
 * @param urls servers of one registry, tried in turn
 * @param requestTimeout for one request, to the end of its answer
 * @param retries how many more rounds of the URLs a call makes while none is available
 * @param retryWait the first wait between rounds, which doubles up to {@code maxRetryWait}
 * @param latestLifetime how long a subject's latest version is kept
 * @param normalize whether the registry normalizes a schema before it compares
 * @param ignoresRules whether a schema may be used without running its data contract's rules
 */
public record RegistrySettings(
    List<RegistryUrl> urls,
    Credentials credentials,
    SSLContext tls,
    Duration connectTimeout,
    Duration requestTimeout,
    int retries,
    Duration retryWait,
    Duration maxRetryWait,
    Duration latestLifetime,
    boolean normalize,
    boolean ignoresRules) {
  public static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);
}
