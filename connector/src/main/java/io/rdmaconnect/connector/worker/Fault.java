package io.rdmaconnect.connector.worker;

import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.connect.errors.RetriableException;

/** Whose fault an error is. Only the record's own may cost the record. */
public enum Fault {
  /** The record would fail however often it was tried. */
  RECORD,
  /** Waiting may help, as when a registry or a broker is down. */
  TRANSIENT,
  /** Every record would fail until someone mends a setting or a credential. */
  CONFIG;

  private static final int MAX_CAUSES = 16;

  private static final List<Class<?>> TRANSIENT_TYPES =
      List.of(
          RetriableException.class,
          org.apache.kafka.common.errors.RetriableException.class,
          SocketException.class,
          SocketTimeoutException.class,
          HttpTimeoutException.class,
          UnknownHostException.class);

  private static final List<Class<?>> CONFIG_TYPES =
      List.of(
          ConfigException.class,
          InvalidConfigurationException.class,
          AuthenticationException.class,
          AuthorizationException.class,
          SSLException.class);

  private static final List<Class<?>> REFUSED_BY_KAFKA =
      List.of(
          RecordTooLargeException.class,
          RecordBatchTooLargeException.class,
          InvalidRecordException.class,
          InvalidTimestampException.class,
          InvalidTopicException.class);

  /** How Confluent's REST client ends the message of a 401 or a 403. */
  private static final Pattern DENIED = Pattern.compile("; error code: 40[13](\\d\\d)?$");

  /** For an error of a converter or a transform. */
  public static Fault ofPlugin(Throwable error) {
    if (isAmong(error, TRANSIENT_TYPES)) {
      return TRANSIENT;
    }
    boolean denied =
        causes(error)
            .filter(cause -> cause.getClass().getSimpleName().equals("RestClientException"))
            .anyMatch(cause -> DENIED.matcher(String.valueOf(cause.getMessage())).find());
    return denied || isAmong(error, CONFIG_TYPES) ? CONFIG : RECORD;
  }

  /** For an error of the producer. One that is not known to be the record's is not. */
  static Fault ofProducer(Throwable error) {
    return isAmong(error, REFUSED_BY_KAFKA) ? RECORD : TRANSIENT;
  }

  /** The error with its first cause, for a message. */
  static String describe(Throwable error) {
    Throwable cause = error.getCause();
    return error + (cause == null ? "" : " (" + cause + ")");
  }

  private static boolean isAmong(Throwable error, List<Class<?>> types) {
    return causes(error).anyMatch(cause -> types.stream().anyMatch(it -> it.isInstance(cause)));
  }

  private static Stream<Throwable> causes(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
  }
}
