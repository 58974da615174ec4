package io.rdmaconnect.lab.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.machine.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A worker's REST API. */
public final class ConnectClient {
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  public record Response(int status, JsonNode body) {
    public boolean isSuccess() {
      return status / 100 == 2;
    }

    private boolean metRebalance() {
      return !isSuccess() && body.path("message").asText().matches("(?is).*(rebalance|stale).*");
    }
  }

  private final URI base;

  public ConnectClient(URI base) {
    this.base = base;
  }

  public URI uri() {
    return base;
  }

  /** Posts the connector and waits until it and its tasks run. */
  public Connector create(ConnectorConfig config) {
    return post(config).awaitRunning();
  }

  /** Posts the connector and does not wait. */
  public Connector post(ConnectorConfig config) {
    call("POST", "/connectors", Map.of("name", config.name(), "config", config.settings()));
    return connector(config.name());
  }

  public Connector connector(String name) {
    return new Connector(this, name);
  }

  public List<String> connectorNames() {
    return call("GET", "/connectors", null).valueStream().map(JsonNode::asText).toList();
  }

  /** The messages of the worker's validation, by key. Empty if the config is valid. */
  public Map<String, String> validate(ConnectorConfig config) {
    Map<String, String> settings = config.with("name", config.name()).settings();
    String plugin = escape(settings.getOrDefault("connector.class", ""));
    Map<String, String> faults = new TreeMap<>();
    for (JsonNode key :
        call("PUT", "/connector-plugins/" + plugin + "/config/validate", settings)
            .required("configs")) {
      for (JsonNode error : key.at("/value/errors")) {
        faults.merge(key.at("/value/name").asText(), error.asText(), (a, b) -> a + "\n" + b);
      }
    }
    return faults;
  }

  /** Makes a request that must succeed, and returns the body of the answer. */
  public JsonNode call(String method, String path, @Nullable Object body) {
    Response response = request(method, path, body);
    if (!response.isSuccess()) {
      throw new IllegalStateException(method + " " + path + " was refused: " + response);
    }
    return response.body();
  }

  /** Makes a request, and repeats it only while the worker says that it is rebalancing. */
  public Response request(String method, String path, @Nullable Object body) {
    return Wait.patiently(method + " " + path)
        .until(() -> send(method, path, body), response -> !response.metRebalance());
  }

  boolean isHealthy() {
    try {
      return send("GET", "/health", null).isSuccess();
    } catch (UncheckedIOException notListening) {
      return false;
    }
  }

  static String escape(String pathSegment) {
    return URLEncoder.encode(pathSegment, UTF_8).replace("+", "%20");
  }

  private Response send(String method, String path, @Nullable Object body) {
    HttpRequest request =
        HttpRequest.newBuilder(base.resolve(path))
            .timeout(Wait.PATIENCE)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json")
            .method(
                method,
                body == null
                    ? BodyPublishers.noBody()
                    : BodyPublishers.ofString(Json.of(body).toString()))
            .build();
    try {
      HttpResponse<String> response = HTTP.send(request, BodyHandlers.ofString());
      boolean isJson = response.headers().firstValue("Content-Type").orElse("").contains("json");
      return new Response(
          response.statusCode(), isJson ? Json.parse(response.body()) : Json.of(response.body()));
    } catch (IOException e) {
      throw new UncheckedIOException(method + " " + request.uri() + " failed.", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
