package io.rdmaconnect.lab.machine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The machine that this JVM runs on. */
public class Host implements Machine {
  // The kernel sends the parent-death signal when the *thread* that started a process ends, so one
  // thread that lasts as long as the JVM starts them all.
  private static final Executor PARENT =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("lab-parent").daemon().factory());

  private final Workspace workspace;

  public Host(Workspace workspace) {
    this.workspace = workspace;
  }

  /** This host as it would be without libibverbs and librdmacm: programs cannot find the files. */
  public Machine withoutRdmaLibraries() {
    Path wrapper = Workspace.checkout().resolve("lab/bin/without-rdma-libraries");
    return new Host(workspace) {
      @Override
      public Program start(Command command) {
        return super.start(command.under(wrapper, workspace.directory("hidden")));
      }
    };
  }

  @Override
  public Program start(Command command) {
    Program.Files files = Program.Files.prepare(workspace, command);
    Process process = CompletableFuture.supplyAsync(() -> spawn(files.script()), PARENT).join();
    return workspace.adopt(
        new Program(this, files, process.pid(), process.onExit().thenApply(Process::exitValue)));
  }

  private static Process spawn(Path script) {
    try {
      return new ProcessBuilder("setpriv", "--pdeathsig", "KILL", "bash", script.toString())
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot run setpriv. Install util-linux.", e);
    }
  }

  @Override
  public InetSocketAddress freeTcpAddress() {
    return new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), Ports.next());
  }

  @Override
  public List<String> jvmOptions() {
    return List.of();
  }

  @Override
  public boolean isGuest() {
    return false;
  }
}
