package io.rdmaconnect.connector.avro.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.avro.registry.RegistryException.Kind;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Gets one answer from whichever of the registry's servers gives it. */
final class RegistryHttp implements AutoCloseable {
  /** A registry's answer: a success, or its refusal of this one call. */
  record Answer(int status, JsonNode body, String message) {
    boolean isSuccess() {
      return status / 100 == 2;
    }
  }

  static final String ASSOCIATIONS = "/associations/resources/";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final int MAX_ANSWER_BYTES = 16 << 20;
  private static final int MAX_MESSAGE_CHARS = 1000;
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);

  private final RegistrySettings settings;
  private final Runnable whileWaiting;
  private final HttpClient http;
  private int current;

  RegistryHttp(RegistrySettings settings, Runnable whileWaiting) {
    this.settings = settings;
    this.whileWaiting = whileWaiting;
    // It follows no redirect, which would carry the credentials elsewhere.
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(settings.connectTimeout())
            .sslContext(settings.tls())
            .build();
  }

  /** Makes a POST, or a GET if there is no body. Both are safe to repeat on a registry. */
  Answer call(String path, @Nullable JsonNode body) throws InterruptedException {
    Duration wait = settings.retryWait();
    boolean conflicted = false;
    for (int round = 0; ; round++) {
      try {
        Answer answer = tryEachUrl(path, body);
        // Two tasks that create one subject at once can conflict too, but only the first time.
        if (answer.status() != 409 || conflicted) {
          return answer;
        }
        conflicted = true;
      } catch (RegistryException fault) {
        if (fault.kind() != Kind.UNAVAILABLE || round >= settings.retries()) {
          throw fault;
        }
      }
      wait = Collections.min(List.of(wait, settings.maxRetryWait()));
      pause(wait);
      wait = wait.multipliedBy(2);
    }
  }

  /** Waits as long as before a first retry. */
  void pause() throws InterruptedException {
    pause(Collections.min(List.of(settings.retryWait(), settings.maxRetryWait())));
  }

  private void pause(Duration wait) throws InterruptedException {
    for (Duration left = wait; left.isPositive(); left = left.minus(CHECK_INTERVAL)) {
      whileWaiting.run();
      Thread.sleep(Collections.min(List.of(left, CHECK_INTERVAL)));
    }
  }

  private Answer tryEachUrl(String path, @Nullable JsonNode body) throws InterruptedException {
    List<String> causes = new ArrayList<>();
    Kind kind = Kind.MISCONFIGURED;
    for (int tried = 0; tried < settings.urls().size(); tried++) {
      RegistryUrl url = settings.urls().get(current);
      try {
        return judge(url, send(url, path, body));
      } catch (RegistryException fault) {
        causes.add(url + " " + fault.getMessage());
        kind = fault.kind() == Kind.UNAVAILABLE ? Kind.UNAVAILABLE : kind;
        current = (current + 1) % settings.urls().size();
      }
    }
    throw new RegistryException(kind, String.join(" ", causes));
  }

  private HttpResponse<byte[]> send(RegistryUrl url, String path, @Nullable JsonNode body)
      throws InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url.resolve(path))
            .header("Accept", MEDIA_TYPE + ", application/json");
    settings.credentials().headersFor(url).forEach(request::header);
    if (body != null) {
      request
          .header("Content-Type", MEDIA_TYPE)
          .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    }
    Future<HttpResponse<byte[]>> response =
        http.sendAsync(
            request.build(),
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofByteArray(), MAX_ANSWER_BYTES));
    try {
      return await(response);
    } catch (ExecutionException failure) {
      throw unreachable(failure);
    } finally {
      response.cancel(true);
    }
  }

  // The request's own timeout would stop at the headers, and leave a stalled body to hang.
  private <T> T await(Future<T> response) throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    while (true) {
      try {
        return response.get(CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
      } catch (TimeoutException notYet) {
        whileWaiting.run();
        if (System.nanoTime() - start > settings.requestTimeout().toNanos()) {
          throw new RegistryException(
              Kind.UNAVAILABLE,
              "did not answer in " + settings.requestTimeout().toMillis() + " ms.");
        }
      }
    }
  }

  private static RegistryException unreachable(ExecutionException failure) {
    Throwable last = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        return new RegistryException(
            Kind.MISCONFIGURED,
            "has a certificate that is not trusted, or is for another host ("
                + cause.getMessage()
                + "). Check the URL and schema.registry.ssl.truststore.location.");
      }
      last = cause;
    }
    String cause =
        switch (last) {
          case UnresolvedAddressException _ -> "its host name is unknown";
          case ClosedChannelException _ -> "nothing listens there";
          default -> last.toString();
        };
    return new RegistryException(Kind.UNAVAILABLE, "cannot be reached: " + cause + ".");
  }

  private Answer judge(RegistryUrl url, HttpResponse<byte[]> response) {
    int status = response.statusCode();
    JsonNode body = parse(response.body());
    String told = settings.credentials().hideIn(body.path("message").asText(""), url);
    String message = SafeText.shorten(told, MAX_MESSAGE_CHARS);
    String said = "answered " + status + (message.isEmpty() ? "." : " (" + message + ").");
    if (status >= 500 || status == 408 || status == 429) {
      throw new RegistryException(Kind.UNAVAILABLE, said);
    } else if (status == 401 || status == 403) {
      throw new RegistryException(
          Kind.MISCONFIGURED,
          said + " Check basic.auth.user.info or bearer.auth.token, and that user's rights.");
    }
    // Associations come as an array, and a registry that has none may answer 404 in any form.
    if (response.uri().getRawPath().contains(ASSOCIATIONS)
        && (status == 404 || (status == 200 && body.isArray()))) {
      return new Answer(status, body, message);
    }
    boolean refusal =
        status == 404 ? isMissing(response, body) : status == 400 || status == 409 || status == 422;
    if (!body.isObject() || !(status / 100 == 2 || refusal)) {
      throw new RegistryException(
          Kind.MISCONFIGURED,
          said
              + " That is not a schema registry's answer. Check the scheme, port and path in schema.registry.url.");
    }
    return new Answer(status, body, message);
  }

  /**
   * A missing subject or schema has a code of its own, and a wrong path has not. But many
   * registries have no path for GUIDs, and any record that starts with byte 1 asks for one.
   */
  private static boolean isMissing(HttpResponse<?> response, JsonNode body) {
    return body.path("error_code").asInt() / 100 == 404
        || response.uri().getRawPath().contains("/schemas/guids/");
  }

  private static JsonNode parse(byte[] body) {
    try {
      return JSON.readTree(body);
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
