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
   * take each request for a new peer. The next byte is the receiver's MTU in units of 256 bytes, or
   * 0 from a receiver that does not say.
   */
  private static final byte[] MAY_ASK_AGAIN = {'A', 'S', 'K', '1'};

  private static final int MTU_UNIT_BYTES = 256;

  private final VerbsConnectionFactory factory;
  private final VerbsConnection connection;
  private final InetSocketAddress receiver;
  private final CmEvent.Destination destination;
  private final long timeoutNanos;
  private long askedNanos;
  private long answeredNanos;
  private long tickNanos;
  private @Nullable CmDial question;

  DatagramWatch(
      VerbsConnectionFactory factory,
      VerbsConnection connection,
      InetSocketAddress receiver,
      CmEvent.Destination destination,
      long nowNanos) {
    askedNanos = nowNanos;
    answeredNanos = nowNanos;
    this.factory = factory;
    this.connection = connection;
    this.receiver = receiver;
    this.destination = destination;
    timeoutNanos = factory.plan.settings().timeouts().peer().toNanos();
  }

  /** A receiver's answer to a sender. */
  static CmId.Parameters answer(VerbsConnection receiving) {
    byte[] answer = Arrays.copyOf(MAY_ASK_AGAIN, MAY_ASK_AGAIN.length + 1);
    answer[MAY_ASK_AGAIN.length] = (byte) (receiving.mtuBytes / MTU_UNIT_BYTES);
    return CmId.Parameters.ofDatagrams(answer, receiving.pair.number());
  }

  static int receiversMtuBytes(CmEvent answer) {
    int units =
        mayAskAgain(answer)
            ? Arrays.copyOf(answer.privateData(), MAY_ASK_AGAIN.length + 1)[MAY_ASK_AGAIN.length]
            : 0;
    return units > 0 ? units * MTU_UNIT_BYTES : Integer.MAX_VALUE;
  }

  static boolean mayAskAgain(CmEvent answer) {
    return Arrays.equals(Arrays.copyOf(answer.privateData(), MAY_ASK_AGAIN.length), MAY_ASK_AGAIN);
  }

  void tick(long nowNanos) {
    tickNanos = nowNanos;
    if (connection.isOver()
        || (question != null && !question.isOver())
        || nowNanos - askedNanos < timeoutNanos / QUESTIONS_PER_TIMEOUT) {
      return;
    }
    askedNanos = nowNanos;
    try {
      question = factory.startDial(factory.createId(), receiver, this, this::onNoAnswer);
    } catch (LinkException e) {
      question = null;
      onNoAnswer(e);
    }
  }

  /** The fabric forwards while its subnet manager restarts, and one lost question means little. */
  private void onNoAnswer(LinkException why) {
    CmDial.Failure failure = question == null ? CmDial.Failure.UNANSWERED : question.failure();
    if (failure == CmDial.Failure.ROUTE_TIMED_OUT) {
      answeredNanos = tickNanos;
    } else if (failure == CmDial.Failure.REFUSED || tickNanos - answeredNanos >= timeoutNanos) {
      connection.health.fail(why);
    }
  }

  @Override
  public void onResolved(CmDial dial) {
    dial.id.connect(CmId.Parameters.ofDatagrams(new byte[0], 0));
  }

  @Override
  public void onAnswered(CmDial dial, CmEvent answer) {
    dial.close();
    answeredNanos = tickNanos;
    if (!answer.destination().isSameAs(destination)) {
      connection.health.fail(LinkException.passing("The receiver has started again."));
    }
  }

  @Override
  public void abandon() {}
}
