package io.rdmaconnect.cli.up;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Starts the broker and then the worker, keeps them running, and stops them in reverse. */
final class Supervisor implements AutoCloseable {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(30);

  /** After a crash the broker checks the end of every partition's log. */
  private static final Duration START_DEADLINE = Duration.ofMinutes(30);

  /** A child that ends sooner than this would most likely do so again. */
  private static final Duration SETTLED = Duration.ofMinutes(1);

  private final Console console;
  private final DataFolder data;
  private final DiskWatch disk;
  private final Child format;
  private final Child broker;
  private final Child worker;
  private final Transactions transactions;
  private boolean wantsWorker;
  private boolean waitsForRoom;

  Supervisor(
      Console console,
      StockKafka kafka,
      DataFolder data,
      Ports ports,
      Map<String, String> brokerSettings,
      Map<String, String> workerSettings) {
    this.console = console;
    this.data = data;
    disk = new DiskWatch(data.path(), console::say);
    transactions = new Transactions(ports, workerSettings, console::say);
    Path brokerFile = StockKafka.write(data.inLogs("broker.properties"), brokerSettings);
    Path workerFile = StockKafka.write(data.inLogs("worker.properties"), workerSettings);
    format = new Child("formatter", kafka, data, StockKafka.format(brokerFile));
    broker = new Child("broker", kafka, data, List.of(StockKafka.BROKER, brokerFile.toString()));
    worker = new Child("worker", kafka, data, List.of(StockKafka.WORKER, workerFile.toString()));
  }

  /** Returns false if the user stopped it first, as do the other waits. */
  boolean startBroker(BooleanSupplier listens) {
    if (!data.isFormatted()) {
      format.start();
      if (!await("Kafka to prepare the data folder", format::hasEnded)) {
        return false;
      }
      if (!format.hasSucceeded()) {
        throw Failure.of(format.describeEnd());
      }
    }
    broker.start();
    return await("the broker to read its log", listens);
  }

  boolean startWorker(BooleanSupplier answers) {
    wantsWorker = true;
    return await("the worker", answers);
  }

  boolean await(String what, BooleanSupplier done) {
    long start = System.nanoTime();
    long reports = 0;
    while (!done.getAsBoolean()) {
      if (waitsForRoom) {
        // That wait has no deadline.
        start = System.nanoTime();
      }
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      if (waited.compareTo(START_DEADLINE) > 0) {
        throw Failure.of(
            "Gave up waiting for %s. See the logs in %s.".formatted(what, data.inLogs("")));
      }
      if (waited.dividedBy(PROGRESS_INTERVAL) > reports) {
        reports++;
        console.say("Still waiting for " + what + ".");
      }
      if (!pause()) {
        return false;
      }
    }
    return true;
  }

  /** Returns when the user stops it. */
  void keepRunning() {
    while (pause()) {
      // Each pause looks after the children and the disk.
    }
  }

  /** The worker runs only while the disk has room. */
  private void keepWorker() {
    waitsForRoom = !disk.observe(System.nanoTime(), data.freeBytes());
    if (waitsForRoom) {
      worker.close();
    } else if (!worker.isStarted() && transactions.settle()) {
      worker.start();
    }
  }

  private boolean pause() {
    LockSupport.parkNanos(LOOK_INTERVAL.toNanos());
    // A service manager may have sent its signal to the children too.
    if (console.stop().isRequested()) {
      return false;
    }
    for (Child child : List.of(broker, worker)) {
      if (child.hasEnded()) {
        if (child.age().compareTo(SETTLED) < 0) {
          throw Failure.of(child.describeEnd());
        }
        console.say(child.describeEnd() + " Starting it again.");
        // The worker must not begin a transaction before those that were cut short are settled.
        worker.kill();
        if (broker.hasEnded()) {
          broker.start();
        }
      }
    }
    if (wantsWorker) {
      keepWorker();
    }
    return true;
  }

  @Override
  public void close() {
    worker.close();
    broker.close();
    format.close();
  }
}
