package io.rdmaconnect.connector.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** A registry on loopback that accepts any schema, or gives the answers that a test sets. */
final class FakeRegistry implements AutoCloseable {
  /** Headers, and then a body that never ends. */
  static final Answer STALL = new Answer(200, null);

  record Answer(int status, String body) {}

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);

  final List<String> requests = new CopyOnWriteArrayList<>();
  final List<String> schemas = new CopyOnWriteArrayList<>();
  final Map<String, Answer> answers = new ConcurrentHashMap<>();
  volatile Answer answerToAll;
  volatile String authorization;

  private final HttpServer server;

  FakeRegistry() throws IOException {
    this(HttpServer.create(LOOPBACK, 0));
  }

  private FakeRegistry(HttpServer server) {
    this.server = server;
    server.createContext("/", this::serve);
    server.start();
  }

  /** A registry on TLS that also demands the client's certificate. */
  static FakeRegistry overTls(SSLContext context) throws IOException {
    HttpsServer server = HttpsServer.create(LOOPBACK, 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(context) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters tls = context.getDefaultSSLParameters();
            tls.setNeedClientAuth(true);
            parameters.setSSLParameters(tls);
          }
        });
    return new FakeRegistry(server);
  }

  static Answer ok(Map<String, ?> body) {
    return new Answer(200, JSON.valueToTree(body).toString());
  }

  String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  /** A converter for values. Options come as key, value, key, value. */
  RegistryAvroConverter converter(String... options) {
    Map<String, String> config =
        new HashMap<>(Map.of("schema.registry.url", url(), "retries.wait.ms", "1"));
    for (int i = 0; i < options.length; i += 2) {
      config.put(options[i], options[i + 1]);
    }
    RegistryAvroConverter converter = new RegistryAvroConverter();
    converter.configure(config, false);
    return converter;
  }

  int add(String schema) {
    schemas.add(schema);
    return schemas.size();
  }

  private void serve(HttpExchange exchange) throws IOException {
    authorization = exchange.getRequestHeaders().getFirst("Authorization");
    String path = exchange.getRequestURI().toString();
    byte[] body = exchange.getRequestBody().readAllBytes();
    Answer answer = answerToAll;
    requests.add(exchange.getRequestMethod() + " " + path);
    if (answer == null) {
      answer = answers.containsKey(path) ? answers.get(path) : usualAnswer(path, body);
    }
    exchange.sendResponseHeaders(answer.status(), 0);
    if (answer.body() != null) {
      exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
      exchange.close();
    }
  }

  private Answer usualAnswer(String path, byte[] body) throws IOException {
    if (body.length > 0) {
      return ok(Map.of("id", add(JSON.readTree(body).get("schema").asText())));
    }
    for (int id = 1; id <= schemas.size(); id++) {
      if (path.matches("/schemas/ids/" + id + "(\\?subject=.*)?")
          || (path.endsWith("/latest") && id == schemas.size())) {
        return ok(Map.of("id", id, "schema", schemas.get(id - 1)));
      }
    }
    return new Answer(404, "{\"error_code\":40403,\"message\":\"Schema not found\"}");
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
