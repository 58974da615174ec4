package io.rdmaconnect.transport.ring;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.Resume;
import io.rdmaconnect.transport.buffer.Bytes;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.wire.PeerText;
import io.rdmaconnect.transport.wire.Window;
import io.rdmaconnect.transport.wire.Wire;
import org.jspecify.annotations.Nullable;

/** A receiver's side of the introduction: it takes HELLO, opens the stream and says WELCOME. */
final class ReceiverHandshake {
  private final Wire wire;
  private final ControlChannel control;
  private final ReceiveBuffer buffer;
  private final LinkSettings.Timeouts timeouts;
  private Stream.@Nullable Sender sender;
  private @Nullable Stream stream;
  private boolean started;
  private long startNanos;
  private int partitionsSent;

  ReceiverHandshake(
      Wire wire, ControlChannel control, ReceiveBuffer buffer, LinkSettings.Timeouts timeouts) {
    this.wire = wire;
    this.control = control;
    this.buffer = buffer;
    this.timeouts = timeouts;
  }

  void onHello(byte[] message, int length) {
    long oldest = Bytes.getLong(message, Control.HELLO_OLDEST);
    if (sender != null || oldest < 0 || length - Control.HELLO_NAME > Control.MAX_NAME_BYTES) {
      throw ControlChannel.violation("a second HELLO, a negative position or too long a name");
    }
    // A byte that is no UTF-8 would grow to three as the replacement character.
    String name = PeerText.read(message, Control.HELLO_NAME, length).replace('\uFFFD', '?');
    sender =
        new Stream.Sender(
            name.isEmpty() ? wire.defaultName() : name,
            wire.peer(),
            Bytes.getLong(message, Control.HELLO_RUN),
            oldest);
  }

  /** The stream, once the peer has said HELLO and its name is free. */
  @Nullable Stream stream(long nowNanos) {
    if (stream == null) {
      stream = tryToOpen(nowNanos);
    } else if (stream.isDisplaced()) {
      throw LinkException.orderly("The same sender has connected again.");
    }
    return stream;
  }

  /** Sends what credit allows of the answer, and says whether all of it has gone. */
  boolean welcome(Resume resume, int maxRecordBytes) {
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
    Window window = wire.window();
    new Welcome(
            window.address(),
            window.key(),
            (int) window.memory().byteSize(),
            resume.position(),
            wire.writeSlots(),
            maxRecordBytes)
        .write(control.begin(Control.WELCOME));
    control.send(Control.WELCOME_BYTES);
    return true;
  }

  void end(String reason) {
    if (stream != null) {
      buffer.close(stream, reason);
    }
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
    Stream holder = buffer.streams().openNamed(sender.name());
    if (holder == null) {
      return buffer.open(sender);
    }
    if (holder.run() == sender.run()) {
      holder.displace();
    } else if (waited > timeouts.peer().toNanos() * 5 / 4) {
      // By now a dead holder would have been found out.
      throw LinkException.passing(
          "Another sender has the stream name '"
              + sender.name()
              + "'. Give each sender its own (--stream, or rdma.stream.name).");
    }
    return null;
  }
}
