package io.rdmaconnect.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rdmaconnect.cli.console.Failure;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Asks the workers of one Connect cluster, all with the scheme and credentials of one URL. */
public final class WorkerClient implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** A worker gives up on a change after 90 s, and says why. */
  private static final Duration CHANGE_TIMEOUT = Duration.ofSeconds(100);

  private static final long MAX_BYTES = 32 << 20;

  private final HttpClient http = HttpClient.newBuilder().connectTimeout(TIMEOUT).build();
  private final JsonMapper json = new JsonMapper();
  private final URI given;

  public WorkerClient(String url) {
    try {
      given = new URI(url.contains("://") ? url : "http://" + url);
    } catch (URISyntaxException e) {
      throw notAUrl();
    }
    if (given.getHost() == null || !List.of("http", "https").contains(given.getScheme())) {
      throw notAUrl();
    }
  }

  private static Failure notAUrl() {
    return Failure.usage("--worker is no URL of a worker. Write one like http://localhost:8083.");
  }

  /** The URL that the user gave, without its credentials. */
  public String first() {
    return given.getScheme()
        + "://"
        + given.getHost()
        + (given.getPort() < 0 ? "" : ":" + given.getPort())
        + given.getRawPath().replaceAll("/+$", "");
  }

  String urlOf(String workerId) {
    return given.getScheme() + "://" + workerId;
  }

  /** Empty if the worker has no such resource. */
  public Optional<JsonNode> get(String worker, String path) {
    HttpResponse<byte[]> response = send(worker, path, HttpRequest.newBuilder(), TIMEOUT);
    return switch (response.statusCode()) {
      case 200 -> Optional.of(parse(worker, response));
      case 404 -> Optional.empty();
      case 400 ->
          throw Failure.usage(
              "%s refuses the path %s. Check the URL, and keep /, \\ and %% out of a connector's name."
                  .formatted(worker, path));
      case 401, 403 ->
          throw Failure.of(
              worker + " wants a login. Give it as --worker http://USER:PASSWORD@HOST:PORT.");
      default ->
          throw Failure.of(
              "%s answers %s with status %d. See the worker's log."
                  .formatted(worker, path, response.statusCode()));
    };
  }

  /** Puts a JSON object on the first worker. Returns the worker's reason, if it refuses. */
  public Optional<String> put(String path, Map<String, String> body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder()
            .header("Content-Type", "application/json")
            .PUT(HttpRequest.BodyPublishers.ofString(json.valueToTree(body).toString()));
    HttpResponse<byte[]> response = send(first(), path, request, CHANGE_TIMEOUT);
    return response.statusCode() / 100 == 2
        ? Optional.empty()
        : Optional.of(parse(first(), response).path("message").asText());
  }

  private JsonNode parse(String worker, HttpResponse<byte[]> response) {
    try {
      return json.readTree(response.body());
    } catch (IOException e) {
      throw Failure.of(
          worker + " does not answer in JSON, so it is no Connect worker. Check --worker.", e);
    }
  }

  private HttpResponse<byte[]> send(
      String worker, String path, HttpRequest.Builder request, Duration timeout) {
    try {
      request.uri(URI.create(worker + path));
      if (given.getUserInfo() != null) {
        request.header(
            "Authorization",
            "Basic " + Base64.getEncoder().encodeToString(given.getUserInfo().getBytes(UTF_8)));
      }
      return http.sendAsync(
              request.build(),
              HttpResponse.BodyHandlers.limiting(
                  HttpResponse.BodyHandlers.ofByteArray(), MAX_BYTES))
          .get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException | IllegalArgumentException e) {
      throw Failure.of(
          "The worker at %s does not answer (%s). Start it, or check its address."
              .formatted(worker, Objects.requireNonNullElse(e.getCause(), e)),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.of("Stopped.", e);
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
