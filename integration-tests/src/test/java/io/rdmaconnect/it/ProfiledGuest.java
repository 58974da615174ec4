package io.rdmaconnect.it;

import io.rdmaconnect.lab.Lazy;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Workspace;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

/** The guest, where each program starts under one of the adapter profiles. */
record ProfiledGuest(Machine guest, String profile) implements Machine {
  static final Path SOURCES = Workspace.checkout().resolve("lab/adapters");
  private static final Lazy<Path> WRAPPERS = new Lazy<>(ProfiledGuest::build);

  @Override
  public Program start(Command command) {
    return guest.start(
        command.env("LD_LIBRARY_PATH", WRAPPERS.get()).env("RDMA_TEST_ADAPTER", profile));
  }

  @Override
  public InetSocketAddress freeTcpAddress() {
    return guest.freeTcpAddress();
  }

  @Override
  public List<String> jvmOptions() {
    return guest.jvmOptions();
  }

  @Override
  public boolean isGuest() {
    return true;
  }

  private static Path build() {
    Path directory = Link.VERBS.lab().workspace().shared().resolve("adapters");
    Link.VERBS.lab().host().run(Command.of("build-adapters", SOURCES.resolve("build"), directory));
    return directory;
  }
}
