package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.wire.Fabric;
import io.rdmaconnect.transport.wire.Session;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Ends a dial in a connection: to an RC peer, to a UD queue pair, or to a multicast group. */
final class ConnectGoal implements VerbsDial.Goal {
  private final VerbsFabric fabric;
  private final Fabric.Outcome outcome;
  private @Nullable VerbsConnection connection;
  private @Nullable Session session;

  ConnectGoal(VerbsFabric fabric, Fabric.Outcome outcome) {
    this.fabric = fabric;
    this.outcome = outcome;
  }

  @Override
  public void onResolved(VerbsDial dial) {
    connection = fabric.openConnection(dial.id);
    session = fabric.openSession(connection, true, outcome);
    if (dial.remote.getAddress().isMulticastAddress()) {
      connection.join(dial.remote);
    } else {
      dial.id.connect(fabric.terms(connection, Integer.MAX_VALUE, Integer.MAX_VALUE));
    }
  }

  @Override
  public void onAnswered(VerbsDial dial, CmEvent answer) {
    VerbsConnection made = Objects.requireNonNull(connection);
    String mismatch = fabric.greeting().mismatch(answer.privateData());
    if (mismatch != null) {
      throw dial.fault(mismatch);
    }
    if (fabric.sendsDatagrams()) {
      made.addressTo(answer.destination());
    }
    made.markEstablished();
    fabric.finishSetUp(dial.id, made);
    dial.handOver();
    if (fabric.sendsDatagrams() && DatagramWatch.mayAskAgain(answer)) {
      fabric.watch(new DatagramWatch(fabric, made, dial.remote, answer.destination().queuePair()));
    }
    outcome.connected(made, Objects.requireNonNull(session));
  }

  @Override
  public void abandon() {
    if (connection != null) {
      connection.close();
    }
  }
}
