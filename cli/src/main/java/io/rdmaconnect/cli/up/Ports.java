package io.rdmaconnect.cli.up;

import io.rdmaconnect.cli.console.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The loopback ports of the broker and the worker. */
final class Ports {
  static final int KAFKA = 9092;
  static final int REST = 8083;

  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      description = "The broker's port. Default: 9092.")
  int kafka = KAFKA;

  @Option(
      names = "--controller-port",
      paramLabel = "PORT",
      description =
          "The port on which the broker talks to itself. Default: the one after --kafka-port.")
  @Nullable Integer controller;

  @Option(
      names = "--rest-port",
      paramLabel = "PORT",
      description = "The worker's port. Default: 8083.")
  int rest = REST;

  int controller() {
    return controller == null ? kafka + 1 : controller;
  }

  String bootstrapServer() {
    return StockKafka.LOOPBACK + ":" + kafka;
  }

  String workerUrl() {
    return "http://" + StockKafka.LOOPBACK + ":" + rest;
  }

  void requireValid() {
    byOption().forEach(Ports::requirePort);
    if (Set.copyOf(byOption().values()).size() < byOption().size()) {
      throw Failure.usage("Two ports are the same in " + byOption() + ". Give each its own.");
    }
  }

  static void requirePort(String option, int port) {
    if (port < 1 || port > 65_535) {
      throw Failure.usage("%s is %d. Use a port from 1 to 65535.".formatted(option, port));
    }
  }

  /** Kafka would say this too, but late and deep in a stack trace. */
  void requireFree() {
    byOption()
        .forEach(
            (option, port) -> {
              try (var probe = new ServerSocket()) {
                probe.bind(address(port));
              } catch (IOException e) {
                throw Failure.of(
                    "Cannot listen on port %d: %s. Stop the program that has it, which `ss -ltnp` shows, or give another %s."
                        .formatted(port, e.getMessage(), option),
                    e);
              }
            });
  }

  /** A broker opens its port only once it has recovered its log. */
  boolean brokerListens() {
    try (var probe = new Socket()) {
      probe.connect(address(kafka), 1000);
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.ofLiteral(StockKafka.LOOPBACK), port);
  }

  private Map<String, Integer> byOption() {
    Map<String, Integer> ports = new LinkedHashMap<>();
    ports.put("--kafka-port", kafka);
    ports.put("--controller-port", controller());
    ports.put("--rest-port", rest);
    return ports;
  }
}
