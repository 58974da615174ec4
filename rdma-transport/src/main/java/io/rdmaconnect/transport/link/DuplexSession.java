package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.DuplexChannel;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.spi.Session;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A receiver's and a sender's session on one connection. It follows them as they come and go. */
final class DuplexSession implements Session, InboundMessageChannel.Events {
  private static final int DISCARD_BATCH = 64;

  /** One direction: who should have it, and the session of who has it. */
  private static final class Side {
    final Supplier<@Nullable DuplexDriver> wanted;
    final Channel channel;
    final Runnable onEnd;
    @Nullable DuplexDriver half;
    @Nullable Session session;

    Side(Supplier<@Nullable DuplexDriver> wanted, Channel channel, Runnable onEnd) {
      this.onEnd = onEnd;
      this.wanted = wanted;
      this.channel = channel;
    }

    void follow() {
      DuplexDriver now = wanted.get();
      if (!Objects.equals(now, half)) {
        end("This side has closed the link.", true);
        half = now;
        session = now == null || now.report.isOver() ? null : now.role().openSession(channel);
      }
    }

    void end(String reason, boolean orderly) {
      Session ending = session;
      session = null;
      if (ending != null) {
        ending.end(reason, orderly);
        onEnd.run();
      }
    }
  }

  private final DuplexChannel channel;
  private final StatusReporter report;
  private final Side in;
  private final Side out;

  /** Why the sender has given up, while the frames that came before are still being delivered. */
  private @Nullable LinkException sendersFault;

  private long discarded;

  DuplexSession(
      DuplexChannel channel,
      Supplier<@Nullable DuplexDriver> source,
      Supplier<@Nullable DuplexDriver> sink,
      StatusReporter report) {
    this.channel = channel;
    this.report = report;
    in = new Side(source, channel.inbound(), () -> {});
    out = new Side(sink, channel.outbound(), channel::forgetInFlight);
  }

  @Override
  public int doWork(long nowNanos) {
    in.follow();
    out.follow();
    int sent = send(nowNanos);
    int received;
    try {
      received = receive(nowNanos);
    } catch (LinkException e) {
      if (channel.outbound().isBroken()) {
        // One round collects the last completions, and the next finds why the peer broke off.
        send(nowNanos);
        send(nowNanos);
      }
      throw sendersFault != null ? sendersFault : e;
    }
    // On a broken connection the receiver throws by itself, once it has delivered all.
    if (sendersFault != null && !channel.outbound().isBroken()) {
      throw sendersFault;
    }
    return sent + received;
  }

  private int send(long nowNanos) {
    Session sender = out.session;
    if (sender == null || sendersFault != null) {
      return 0;
    }
    try {
      return sender.doWork(nowNanos);
    } catch (LinkException e) {
      if (e.isPermanent()) {
        // A record that cannot be sent is the sink's fault alone.
        out.end(e.getMessage(), false);
        Objects.requireNonNull(out.half).fail(e);
      } else if (sender.isReady() && !channel.outbound().isBroken()) {
        // The sink wants to offer its records anew, and gets a new session on the same connection.
        report.fault(e.getMessage());
        out.end(e.getMessage(), false);
        out.half = null;
      } else {
        sendersFault = e;
      }
      return 1;
    }
  }

  /**
   * With no source the frames are still taken, or the peer's queue would fill and stop its loop.
   */
  private int receive(long nowNanos) {
    Session receiver = in.session;
    if (receiver == null) {
      return channel.inbound().poll(this, DISCARD_BATCH);
    }
    reportDiscarded();
    return receiver.doWork(nowNanos);
  }

  @Override
  public void onMessage(MemorySegment memory, long offset, int length) {
    if (discarded++ == 0) {
      report.fault(
          "The closed loop's source has stopped, so the peer's frames are discarded. Start it again.");
    }
  }

  @Override
  public void onRejected(String causeAndRemedy) {
    report.fault(causeAndRemedy);
  }

  private void reportDiscarded() {
    if (discarded > 0) {
      report.fault(
          "%s frames were discarded while the closed loop's source was stopped."
              .formatted(discarded));
      discarded = 0;
    }
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public long idleNanos(long nowNanos) {
    Session sender = out.session;
    return sender == null ? Long.MAX_VALUE : sender.idleNanos(nowNanos);
  }

  @Override
  public boolean failsProbe(long nowNanos) {
    Session prober = in.session != null ? in.session : out.session;
    return prober != null && prober.failsProbe(nowNanos);
  }

  @Override
  public void end(String reason, boolean orderly) {
    reportDiscarded();
    in.end(reason, orderly);
    out.end(reason, orderly);
  }
}
