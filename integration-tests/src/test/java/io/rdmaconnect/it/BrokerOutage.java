package io.rdmaconnect.it;

import io.rdmaconnect.lab.kafka.Broker;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.Arrays;

/** Shuts a broker down for 30 s while simulators go on sending. */
final class BrokerOutage {
  private static final Duration LENGTH = Duration.ofSeconds(30);

  private BrokerOutage() {}

  /** Shrinks a source's buffers, so that the outage fills them. */
  static ConnectorConfig withSmallBuffers(ConnectorConfig source) {
    return source.with("rdma.buffer.bytes", 1 << 20).with("max.unconfirmed.records", 1000);
  }

  /** Fails if a sender ends meanwhile. The broker runs again afterwards, whatever happens. */
  static void endure(Broker broker, Program... senders) {
    broker.stop();
    try {
      Wait.upTo(LENGTH.plusSeconds(10), "the senders outlast the outage")
          .during(LENGTH)
          .until(() -> Arrays.stream(senders).allMatch(Program::isAlive));
    } finally {
      broker.start();
    }
  }
}
