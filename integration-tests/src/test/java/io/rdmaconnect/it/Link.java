package io.rdmaconnect.it;

import static java.util.Objects.requireNonNull;

import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.Lazy;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.kafka.WorkerSetup;
import io.rdmaconnect.lab.machine.Machine;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A lab, with a broker and a worker that many tests share. Each part starts on first use and ends
 * with the JVM. The two labs share nothing, so a test may stop its broker.
 */
@SuppressWarnings("ImmutableEnumChecker") // They are the shared fixtures.
enum Link {
  /** Shared memory on the host, where worker and peers find no RDMA library. */
  SHM("shm") {
    @Override
    Machine machine() {
      return lab().host().withoutRdmaLibraries();
    }

    @Override
    String freeAddress() {
      return lab().socket(SOCKETS.incrementAndGet() + ".sock").toString();
    }

    @Override
    WorkerSetup sharedSetup() {
      // This mode scans the jars as well, and fails if a plugin is missing from their manifests.
      return lab().worker(machine()).set("plugin.discovery", "hybrid_fail");
    }
  },

  /** Real verbs, on this host's device or in the guest. The worker may lock only 8 MiB. */
  VERBS("rc") {
    @Override
    Machine machine() {
      return lab().rdma();
    }

    @Override
    String freeAddress() {
      return lab().rdma().freeRdmaAddress();
    }

    @Override
    WorkerSetup sharedSetup() {
      return lab().worker(machine()).longSessions().memlock(MEMLOCK_BYTES);
    }
  };

  static final long MEMLOCK_BYTES = 8 << 20;

  private static final AtomicInteger SOCKETS = new AtomicInteger();

  private final String transport;
  private final Lazy<Lab> lab =
      new Lazy<>(() -> Lab.open("it-" + name().toLowerCase(Locale.ROOT), Lab.Purpose.TEST));
  private final Lazy<Worker> worker = new Lazy<>(() -> sharedSetup().start());

  Link(String transport) {
    this.transport = transport;
  }

  static Link of(Class<?> testClass) {
    return requireNonNull(testClass.getAnnotation(On.class), testClass + " needs @On").value();
  }

  abstract Machine machine();

  /** An address for {@code rdma.listen} that no test has used. */
  abstract String freeAddress();

  abstract WorkerSetup sharedSetup();

  /** The value of {@code rdma.transport}. */
  String transport() {
    return transport;
  }

  Lab lab() {
    return lab.get();
  }

  Worker worker() {
    return worker.get();
  }
}
