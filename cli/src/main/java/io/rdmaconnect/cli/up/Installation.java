package io.rdmaconnect.cli.up;

import io.rdmaconnect.cli.console.Failure;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The unpacked standalone zip that this command runs from.
 *
 * @param jar the command's own
 */
record Installation(Path home, Path jar) {
  static Installation find() {
    String location =
        Installation.class.getProtectionDomain().getCodeSource().getLocation().toString();
    Path jar = Path.of(URI.create(location));
    var found = new Installation(jar.resolveSibling("..").normalize(), jar);
    if (!Files.isDirectory(found.home.resolve("kafka/libs"))) {
      throw Failure.of(
          "This copy of the command has no Kafka with it. Run up from rdma-connect-standalone-VERSION.zip, or ./run up in a checkout.");
    }
    if (found.home.toString().contains(",")) {
      throw Failure.of(
          "A worker cannot load plugins from %s, as the path has a comma. Move or rename the folder."
              .formatted(found.home));
    }
    return found;
  }

  /** Kafka's jars, and the one that holds {@link Tether}. */
  StockKafka kafka() {
    return new StockKafka(home + "/kafka/libs/*:" + jar, home.resolve("kafka/log4j2.properties"));
  }

  Path plugins() {
    return home.resolve("plugins");
  }

  Path bin() {
    return home.resolve("bin");
  }
}
