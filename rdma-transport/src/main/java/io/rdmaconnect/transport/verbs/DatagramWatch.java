package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Asks a UD receiver for its queue pair again from time to time. Nothing else tells a sender that
 * the receiver has gone, or has restarted with another queue pair.
 */
final class DatagramWatch implements VerbsDial.Goal {
  private static final int QUESTIONS_PER_TIMEOUT = 4;

  private final VerbsFabric fabric;
  private final VerbsConnection connection;
  private final InetSocketAddress receiver;
  private final int queuePair;
  private final long intervalNanos;
  private long askedNanos = System.nanoTime();
  private @Nullable VerbsDial question;

  DatagramWatch(
      VerbsFabric fabric, VerbsConnection connection, InetSocketAddress receiver, int queuePair) {
    this.fabric = fabric;
    this.connection = connection;
    this.receiver = receiver;
    this.queuePair = queuePair;
    intervalNanos = fabric.plan().settings().timeouts().peer().toNanos() / QUESTIONS_PER_TIMEOUT;
  }

  void tick(long nowNanos) {
    if (connection.isOver()
        || (question != null && !question.isOver())
        || nowNanos - askedNanos < intervalNanos) {
      return;
    }
    askedNanos = nowNanos;
    try {
      question = fabric.startDial(fabric.createId(), receiver, this, connection.health::fail);
    } catch (LinkException e) {
      connection.health.fail(e);
    }
  }

  @Override
  public void onResolved(VerbsDial dial) {
    dial.id.connect(CmId.Terms.datagram(0));
  }

  @Override
  public void onAnswered(VerbsDial dial, CmEvent answer) {
    dial.close();
    if (answer.destination().queuePair() != queuePair) {
      connection.health.fail(LinkException.passing("The receiver has started again."));
    }
  }

  @Override
  public void abandon() {}
}
