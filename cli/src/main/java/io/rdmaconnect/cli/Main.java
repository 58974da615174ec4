package io.rdmaconnect.cli;

import io.rdmaconnect.cli.console.Console;

/** The entry point of {@code rdma-connect}. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    if (args.length > 0 && args[0].equals("doctor")) {
      // Some of doctor's probes are expected to fail, and their log would only repeat its report.
      System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
    }
    Console console = Console.ofProcess();
    int status;
    try {
      status = Commands.run(console, args);
    } finally {
      console.stop().finished();
    }
    // After a signal the JVM is already exiting, with 128 plus the signal's number as its status.
    if (!console.stop().isRequested()) {
      System.exit(status);
    }
  }
}
