package io.rdmaconnect.lab;

import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.Objects;

/**
 * The package {@code rdmc}, as pip installs it from the command's zip.
 *
 * @param shipped the zip's folder {@code python}
 * @param site where pip has put it
 */
public record PythonPackage(Path shipped, Path site) {
  /** Builds it on the host. It runs on either machine. */
  public static PythonPackage install(Lab lab) {
    Path shipped = lab.distribution().launcher().resolveSibling("../python").normalize();
    Path site = lab.workspace().directory("python");
    lab.host()
        .run(Command.of("pip", Workspace.checkout().resolve("lab/python/install"), shipped, site));
    return new PythonPackage(shipped, site);
  }

  /** A Python program that can import it. */
  public Command script(Path file) {
    String python =
        Objects.requireNonNull(
            System.getenv("RDMA_LAB_PYTHON"),
            "RDMA_LAB_PYTHON is not set. Start this through ./run.");
    return Command.of("python", python, file).env("PYTHONPATH", site);
  }
}
