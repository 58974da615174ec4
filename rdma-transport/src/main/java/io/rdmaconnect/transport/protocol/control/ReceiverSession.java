package io.rdmaconnect.transport.protocol.control;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Resume;
import io.rdmaconnect.transport.Tally;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.spi.PeerText;
import io.rdmaconnect.transport.spi.Region;
import io.rdmaconnect.transport.spi.Session;
import io.rdmaconnect.transport.spi.Wire;
import org.jspecify.annotations.Nullable;

/**
 * What the receivers of ring and table share: they take HELLO, open the stream and send WELCOME.
 */
public abstract class ReceiverSession implements Session, ControlChannel.Listener {
  protected final Wire wire;
  protected final ControlChannel control;
  protected final ReceiveBuffer buffer;

  private final LinkSettings.Timeouts timeouts;
  private final LinkSettings.Guards guards;
  private Stream.@Nullable Sender sender;
  private @Nullable Stream stream;
  private final DescriptionReader described;
  private Receipt receipt = Receipt.NONE;
  private boolean refuses;
  private boolean started;
  private long startNanos;
  private int partitionsSent;

  protected ReceiverSession(Wire wire, ReceiveBuffer buffer, LinkSettings settings) {
    this.wire = wire;
    this.buffer = buffer;
    timeouts = settings.timeouts();
    guards = settings.guards();
    described = new DescriptionReader(buffer);
    control = new ControlChannel(wire, timeouts.peer(), this);
  }

  /** The position that CLOSE acknowledges. */
  protected long lastAcknowledgement() {
    return 0;
  }

  @Override
  public final void onMessage(byte type, byte[] message, int length) {
    switch (type) {
      case Control.HELLO -> onHello(message, length);
      case Control.RECEIPT -> receipt = RunMessages.readReceipt(message, length);
      case Control.DESCRIPTION -> describe(message, length);
      case Control.TALLY -> onTally(RunMessages.readTally(message));
      case Control.READY -> onReady();
      default -> {}
    }
  }

  /** The sender has filled the table. */
  protected void onReady() {}

  protected void onTally(Tally tally) {}

  private void describe(byte[] message, int length) {
    try {
      described.take(message, length);
    } catch (LinkException e) {
      refuses = e.isRefusal();
      throw e;
    }
  }

  private LinkException refuse(String reason) {
    refuses = true;
    return LinkException.refusal(reason);
  }

  private void onHello(byte[] message, int length) {
    long oldest = Bytes.getLong(message, Control.HELLO_OLDEST);
    if (sender != null || oldest < 0 || length - Control.HELLO_NAME > Control.MAX_NAME_BYTES) {
      throw Wire.violation("a second HELLO, a negative position or too long a name");
    }
    // A byte that is no UTF-8 would grow to three as the replacement character.
    String name = PeerText.read(message, Control.HELLO_NAME, length).replace('\uFFFD', '?');
    sender =
        new Stream.Sender(
            name.isEmpty() ? wire.defaultName() : name,
            wire.peer(),
            Bytes.getLong(message, Control.HELLO_RUN),
            oldest,
            receipt,
            described.descriptions);
  }

  /** The stream, once the peer has said HELLO and its name is free. */
  protected final @Nullable Stream openedStream(long nowNanos) {
    if (stream == null) {
      stream = tryToOpen(nowNanos);
    } else if (stream.isDisplaced()) {
      throw LinkException.orderly("The same sender has connected again.");
    } else if (stream.refusal() != null) {
      throw refuse(String.valueOf(stream.refusal()));
    }
    return stream;
  }

  /** Sends as much of the answer as credit allows, and returns true once all of it is sent. */
  protected final boolean sendWelcome(Resume resume, int maxRecordBytes) {
    while (partitionsSent < resume.partitions().size() && control.canSend()) {
      PartitionPosition position = resume.partitions().get(partitionsSent++);
      byte[] message = control.begin(Control.PARTITION);
      Bytes.putLong(message, Control.PARTITION_NEXT_OFFSET, position.nextOffset());
      Bytes.putInt(message, Control.PARTITION_NUMBER, position.partition());
      control.send(PeerText.write(position.topic(), message, Control.PARTITION_TOPIC));
    }
    if (partitionsSent < resume.partitions().size() || !control.canSend()) {
      return false;
    }
    Region region = wire.region();
    new Welcome(
            region.address(),
            region.key(),
            (int) region.memory().byteSize(),
            resume.position(),
            wire.writeSlots(),
            maxRecordBytes,
            stream != null && stream.wantsTallies())
        .write(control.begin(Control.WELCOME));
    control.send(Control.WELCOME_BYTES);
    return true;
  }

  @Override
  public void end(String reason, boolean orderly) {
    if (stream != null) {
      buffer.close(stream, reason);
    } else {
      described.descriptions.release();
    }
    control.close(lastAcknowledgement(), reason, orderly, refuses);
  }

  private @Nullable Stream tryToOpen(long nowNanos) {
    if (!started) {
      started = true;
      startNanos = nowNanos;
    }
    long waited = nowNanos - startNanos;
    if (sender == null) {
      if (waited > timeouts.handshake().toNanos()) {
        throw LinkException.passing(
            "The peer did not say HELLO within rdma.handshake.timeout.ms. Check that it is a"
                + " sender, or raise the timeout.");
      }
      return null;
    }
    String refusal = guards.refusalOfStream(sender.name());
    if (refusal != null) {
      throw refuse(refusal);
    }
    Stream holder = buffer.streams().openNamed(sender.name());
    if (holder == null) {
      return buffer.open(sender);
    }
    if (holder.run() == sender.run()) {
      holder.displace();
    } else if (waited > timeouts.peer().toNanos() * 5 / 4) {
      // If the name's holder were dead, its connection would have timed out by now.
      throw LinkException.passing(
          "Another sender has the stream name '"
              + sender.name()
              + "'. Give each sender its own (--stream, or rdma.stream.name).");
    }
    return null;
  }
}
