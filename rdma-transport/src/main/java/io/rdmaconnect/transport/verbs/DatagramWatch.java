package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Asks a UD receiver for its queue pair again from time to time. Nothing else tells a sender that
 * the receiver has gone, or has restarted with another queue pair.
 */
final class DatagramWatch implements VerbsDial.Goal {
  private static final int QUESTIONS_PER_TIMEOUT = 4;

  /** Our receivers put this in their answer. VILLASnode would take each question for a new peer. */
  private static final byte[] MAY_ASK_AGAIN = {'A', 'S', 'K', '1'};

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

  /** A receiver's answer to a sender. */
  static CmId.Terms answer(int queuePair) {
    return new CmId.Terms(MAY_ASK_AGAIN.clone(), 0, 0, 0, 0, queuePair);
  }

  static boolean mayAskAgain(CmEvent answer) {
    return Arrays.equals(Arrays.copyOf(answer.privateData(), MAY_ASK_AGAIN.length), MAY_ASK_AGAIN);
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
    dial.id.connect(new CmId.Terms(new byte[0], 0, 0, 0, 0, 0));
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
