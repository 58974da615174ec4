package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.verbs.cm.CmDial;
import io.rdmaconnect.transport.verbs.cm.CmEvent;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a dial into a connection: to an RC peer, to a UD queue pair, or to a multicast group. */
final class ConnectGoal implements CmDial.Goal {
  private final VerbsConnectionFactory factory;
  private final ConnectionFactory.Outcome outcome;
  private @Nullable VerbsConnection connection;
  private @Nullable Channel channel;

  ConnectGoal(VerbsConnectionFactory factory, ConnectionFactory.Outcome outcome) {
    this.factory = factory;
    this.outcome = outcome;
  }

  @Override
  public void onResolved(CmDial dial) {
    connection = factory.openConnection(dial.id);
    channel = factory.openChannel(connection, true);
    if (dial.remote.getAddress().isMulticastAddress()) {
      connection.join(dial.remote);
    } else {
      dial.id.connect(factory.parameters(connection, Integer.MAX_VALUE, Integer.MAX_VALUE));
    }
  }

  @Override
  public void onAnswered(CmDial dial, CmEvent answer) {
    VerbsConnection made = Objects.requireNonNull(connection);
    String mismatch = factory.greeting().mismatch(answer.privateData());
    if (mismatch != null) {
      throw dial.fault(mismatch);
    }
    if (factory.sendsDatagrams()) {
      made.addressTo(answer.destination());
    }
    made.markEstablished();
    factory.finishSetUp(dial.id, made);
    dial.handOver();
    if (factory.sendsDatagrams() && DatagramWatch.mayAskAgain(answer)) {
      factory.watch(made, dial.remote, answer.destination().queuePair());
    }
    outcome.connected(made, Objects.requireNonNull(channel));
  }

  @Override
  public void abandon() {
    if (connection != null) {
      connection.close();
    }
  }
}
