package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.RemoteAgent;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Two agents, and for each a supply of fresh addresses at which it can listen. */
record Ends(
    RemoteAgent near,
    Supplier<String> nearAddresses,
    RemoteAgent far,
    Supplier<String> farAddresses) {

  /** What the two ends of a trial measured. */
  record Outcome(Terms sender, Terms receiver) {
    /** The receiver's rate and the costs of both ends, or nothing if no time was measured. */
    Terms asReceived() {
      if (!sender.has("rate") || !receiver.has("rate")) {
        return Terms.NONE;
      }
      return receiver
          .with("allocated", sender.decimal("allocated") + receiver.decimal("allocated"))
          .with("compiling", sender.number("compiling") + receiver.number("compiling"))
          .with("acknowledged", sender.text("rate"));
    }
  }

  /** Sends from near to far, and checks that all arrived unless the pipe may lose some. */
  Outcome stream(Work sending, Work receiving, Terms terms) {
    String address = farAddresses.get();
    try (var receiver = far.start(receiving, terms.with("at", address).with("driver", true))) {
      var outcome = new Outcome(near.run(sending, terms.with("to", address)), receiver.stop());
      if (!terms.has("lossy")) {
        requireAll(outcome.sender().number("count"), outcome.receiver().number("count"));
      }
      return outcome;
    }
  }

  /** Opens a link at both ends at once, which loads the classes in half the time. */
  void prime(Terms terms) {
    var other =
        CompletableFuture.runAsync(
            () -> openAndClose(near, terms.with("at", nearAddresses.get())),
            Thread::startVirtualThread);
    openAndClose(far, terms.with("at", farAddresses.get()));
    other.join();
  }

  private static void openAndClose(RemoteAgent agent, Terms terms) {
    try (var receiver = agent.start(Work.RECEIVE, terms)) {
      var _ = receiver.stop();
    }
  }

  Outcome stream(Terms terms) {
    return stream(Work.SEND, Work.RECEIVE, terms);
  }

  Terms roundTrips(Terms terms) {
    String there = farAddresses.get();
    String back = nearAddresses.get();
    try (var echo =
        far.start(Work.ECHO, terms.with("at", there).with("to", back).with("driver", true))) {
      Terms result = near.run(Work.PING, terms.with("at", back).with("to", there));
      var _ = echo.stop();
      return result;
    }
  }

  Outcome perftest(Terms terms) {
    String address = farAddresses.get();
    try (var server = far.start(Work.PERFTEST, terms.with("at", address))) {
      return new Outcome(near.run(Work.PERFTEST, terms.with("to", address)), server.result());
    }
  }

  static void requireAll(long sent, long arrived) {
    if (sent != arrived) {
      throw new IllegalStateException(sent + " samples were sent, but " + arrived + " arrived.");
    }
  }
}
