package io.rdmaconnect.compatibility;

import static org.awaitility.Awaitility.await;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** The configs of links on shared memory, and the wait for one to do something. */
final class Links {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private Links() {}

  /** The base with {@code key=value} pairs laid over it. */
  static Map<String, String> config(Map<String, String> base, String... pairs) {
    Map<String, String> config = new HashMap<>(base);
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      config.put(parts[0], parts[1]);
    }
    return config;
  }

  static Map<String, String> listening(Path socket, String... pairs) {
    return config(Map.of("rdma.transport", "shm", "rdma.listen", socket.toString()), pairs);
  }

  static Map<String, String> dialling(Path socket, String... pairs) {
    return config(Map.of("rdma.transport", "shm", "rdma.connect", socket.toString()), pairs);
  }

  static LinkSettings settings(Map<String, String> config, Direction direction) {
    return LinkSettings.parse(config, direction, Protocol.RING);
  }

  /** Runs the step on this thread until it says that it is done. */
  static void repeatUntil(String what, Callable<Boolean> step) {
    await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .atMost(PATIENCE)
        .until(step);
  }
}
