package io.rdmaconnect.lab;

import io.rdmaconnect.lab.machine.Host;
import io.rdmaconnect.lab.machine.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * The two zips of {@code ./run package}, unpacked outside the checkout as a user would.
 *
 * @param pluginPath a worker's {@code plugin.path}
 * @param launcher {@code bin/rdma-connect}
 */
public record Distribution(Path pluginPath, Path launcher) {
  /** Unpacks the zips of a folder, into folders whose names start with this one. */
  public static Distribution unpack(Workspace workspace, Path zips, String name) {
    Path plugins =
        unzip(workspace, newest(zips, ".*/kafka-connect-rdma-[^/]*\\.zip"), name + "-plugins");
    Path cli = unzip(workspace, newest(zips, ".*/rdma-connect-cli-[^/]*\\.zip"), name + "-cli");
    return new Distribution(plugins, newest(cli, ".*/bin/rdma-connect"));
  }

  /** The zip that holds the command, the plugin and Kafka. */
  public static Path standaloneZip() {
    return newest(
        Workspace.checkout().resolve("target/dist"), ".*/rdma-connect-standalone-[^/]*\\.zip");
  }

  private static Path unzip(Workspace workspace, Path zip, String folder) {
    Path target = workspace.directory(folder);
    new Host(workspace).run("unzip", "-q", zip, "-d", target);
    return target;
  }

  private static Path newest(Path directory, String regex) {
    try (Stream<Path> files = Files.find(directory, 3, (f, _) -> f.toString().matches(regex))) {
      return files
          .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
          .orElseThrow(
              () ->
                  new IllegalStateException(
                      "Nothing in " + directory + " matches " + regex + ". Run ./run package."));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
