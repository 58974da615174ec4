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
  static Distribution unpack(Workspace workspace) {
    Path plugins = unzip(workspace, "kafka-connect-rdma-", "plugins");
    Path cli = unzip(workspace, "rdma-connect-cli-", "cli");
    return new Distribution(plugins, newest(cli, ".*/bin/rdma-connect"));
  }

  private static Path unzip(Workspace workspace, String prefix, String folder) {
    Path zip = newest(Workspace.checkout().resolve("target"), ".*/dist/" + prefix + "[^/]*\\.zip");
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
