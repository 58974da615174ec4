package io.rdmaconnect.it;

import io.rdmaconnect.lab.Lazy;
import io.rdmaconnect.lab.kafka.KafkaJars;
import io.rdmaconnect.lab.kafka.Worker;
import org.junit.jupiter.api.AfterAll;

@On(Link.SHM)
class Kafka40IT extends WorkerContract {
  private static final Lazy<Worker> WORKER =
      new Lazy<>(() -> Link.SHM.sharedSetup().kafka(KafkaJars.named("4.0")).start());

  @Override
  Worker worker() {
    return WORKER.get();
  }

  @AfterAll
  static void stopWorker() {
    WORKER.ifStarted().ifPresent(Worker::close);
  }
}
