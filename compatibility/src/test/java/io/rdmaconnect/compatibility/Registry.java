package io.rdmaconnect.compatibility;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps schema texts on loopback, as a registry does. A text's id is its place in the list. */
final class Registry implements AutoCloseable {
  final List<String> schemas;
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);

  Registry(List<String> known) throws IOException {
    schemas = new CopyOnWriteArrayList<>(known);
    server.createContext("/subjects/", this::register);
    server.createContext("/schemas/ids/", this::fetch);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void register(HttpExchange exchange) throws IOException {
    String schema = Pinned.JSON.readTree(exchange.getRequestBody()).get("schema").asText();
    if (!schemas.contains(schema)) {
      schemas.add(schema);
    }
    answer(exchange, Map.of("id", schemas.indexOf(schema) + 1));
  }

  private void fetch(HttpExchange exchange) throws IOException {
    int id = Integer.parseInt(exchange.getRequestURI().getPath().replaceAll("\\D", ""));
    answer(exchange, Map.of("schema", schemas.get(id - 1)));
  }

  private static void answer(HttpExchange exchange, Map<String, ?> body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(Pinned.JSON.writeValueAsBytes(body));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
