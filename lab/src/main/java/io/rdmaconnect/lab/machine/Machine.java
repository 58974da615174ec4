package io.rdmaconnect.lab.machine;

import java.net.InetSocketAddress;
import java.util.List;

/** Somewhere to run programs: this host or the guest. A file has the same path on both. */
public interface Machine {
  Program start(Command command);

  /** Runs a program to its end and returns its standard output. Fails unless it exits with 0. */
  default String run(Command command) {
    return start(command).awaitSuccess().output();
  }

  default String run(String program, Object... arguments) {
    return run(Command.of(program, program).with(arguments));
  }

  /** Where a server on this machine can listen so that the host finds its port on loopback. */
  InetSocketAddress freeTcpAddress();

  /** What a JVM needs to run well here. */
  List<String> jvmOptions();

  boolean isGuest();
}
