package io.rdmaconnect.cli;

import io.rdmaconnect.cli.console.Console;

/** The entry point of {@code rdma-connect}. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    if (args.length > 0 && args[0].equals("doctor")) {
      // Its probes fail on purpose, and its findings say all that their log would.
      System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
    }
    Console console = Console.ofProcess();
    int status;
    try {
      status = Commands.run(console, args);
    } finally {
      console.stop().finished();
    }
    // After a signal the JVM is on its way out already, with the status that names the signal.
    if (!console.stop().isRequested()) {
      System.exit(status);
    }
  }
}
