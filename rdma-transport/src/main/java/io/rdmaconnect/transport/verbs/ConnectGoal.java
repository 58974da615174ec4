package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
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
  private boolean joinedToSendOnly;

  ConnectGoal(VerbsConnectionFactory factory, ConnectionFactory.Outcome outcome) {
    this.factory = factory;
    this.outcome = outcome;
  }

  @Override
  public void onResolved(CmDial dial) {
    String unusable = VerbsConnectionFactory.refusalOfDevice(dial.id);
    if (unusable != null) {
      throw LinkException.permanent(dial.fault(unusable).getMessage());
    }
    connection = factory.openConnection(dial.id);
    channel = factory.openChannel(connection, true);
    if (dial.remote.getAddress().isMulticastAddress()) {
      boolean sendOnly = factory.joinsToSendOnly;
      // If this join fails, the next is as a full member.
      factory.joinsToSendOnly = false;
      joinedToSendOnly = sendOnly;
      connection.join(dial.remote, sendOnly);
    } else {
      dial.id.connect(
          connection.parameters(factory.greeting().encode(), Integer.MAX_VALUE, Integer.MAX_VALUE));
    }
  }

  @Override
  public void onAnswered(CmDial dial, CmEvent answer) {
    VerbsConnection made = Objects.requireNonNull(connection);
    if (!factory.plan.isDatagram()) {
      made.connectQueuePair(
          made.parameters(
              factory.greeting().encode(), answer.readsToAnswer(), answer.readsToStart()));
      dial.id.establish();
    }
    String mismatch = factory.greeting().mismatch(answer.privateData());
    if (mismatch != null) {
      throw dial.fault(mismatch);
    }
    if (factory.sendsDatagrams()) {
      made.addressTo(answer.destination());
      made.mtuBytes = Math.min(made.mtuBytes, DatagramWatch.receiversMtuBytes(answer));
      factory.joinsToSendOnly = joinedToSendOnly;
    }
    made.markEstablished();
    factory.finishSetUp(dial.id, made);
    dial.handOver();
    if (factory.sendsDatagrams() && DatagramWatch.mayAskAgain(answer)) {
      factory.watch(made, dial.remote, answer.destination());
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
