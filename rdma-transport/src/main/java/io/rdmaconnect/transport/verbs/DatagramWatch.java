package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.verbs.cm.CmDial;
import io.rdmaconnect.transport.verbs.cm.CmEvent;
import io.rdmaconnect.transport.verbs.cm.CmId;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Asks a UD receiver for its queue pair again from time to time. Nothing else tells a sender that
 * the receiver has gone, or has restarted with another queue pair.
 */
final class DatagramWatch implements CmDial.Goal {
  private static final int QUESTIONS_PER_TIMEOUT = 4;

  /**
   * Only a receiver that answers with these bytes is asked again. VILLASnode does not, and would
   * take each request for a new peer.
   */
  private static final byte[] MAY_ASK_AGAIN = {'A', 'S', 'K', '1'};

  private final VerbsConnectionFactory factory;
  private final VerbsConnection connection;
  private final InetSocketAddress receiver;
  private final int queuePair;
  private final long intervalNanos;
  private long askedNanos;
  private @Nullable CmDial question;

  DatagramWatch(
      VerbsConnectionFactory factory,
      VerbsConnection connection,
      InetSocketAddress receiver,
      int queuePair,
      long nowNanos) {
    askedNanos = nowNanos;
    this.factory = factory;
    this.connection = connection;
    this.receiver = receiver;
    this.queuePair = queuePair;
    intervalNanos = factory.plan.settings().timeouts().peer().toNanos() / QUESTIONS_PER_TIMEOUT;
  }

  /** A receiver's answer to a sender. */
  static CmId.Parameters answer(int queuePair) {
    return new CmId.Parameters(MAY_ASK_AGAIN.clone(), 0, 0, 0, 0, queuePair);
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
      question = factory.startDial(factory.createId(), receiver, this, connection.health::fail);
    } catch (LinkException e) {
      connection.health.fail(e);
    }
  }

  @Override
  public void onResolved(CmDial dial) {
    dial.id.connect(new CmId.Parameters(new byte[0], 0, 0, 0, 0, 0));
  }

  @Override
  public void onAnswered(CmDial dial, CmEvent answer) {
    dial.close();
    if (answer.destination().queuePair() != queuePair) {
      connection.health.fail(LinkException.passing("The receiver has started again."));
    }
  }

  @Override
  public void abandon() {}
}
