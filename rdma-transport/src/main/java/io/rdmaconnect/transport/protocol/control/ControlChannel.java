package io.rdmaconnect.transport.protocol.control;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.spi.PeerText;
import io.rdmaconnect.transport.spi.Wire;
import java.time.Duration;
import java.util.Arrays;

/**
 * Control messages in both directions, with their own credit, so that data can never starve them.
 * It also sends the heartbeats and notices a silent peer.
 */
public final class ControlChannel implements Wire.Events {
  /** One of the peer's slots is kept for CLOSE. */
  private static final int CREDIT = Wire.CONTROL_SLOTS - 1;

  private static final int REPORT_AFTER_MESSAGES = 3;
  private static final int HEARTBEATS_PER_TIMEOUT = 4;
  private static final int SHORTEST_TIMEOUT_MS = 200;

  /** Takes a message that is at least as long as its type needs. */
  public interface Listener {
    void onMessage(byte type, byte[] message, int length);

    void onWritten(long bytes);
  }

  private final Wire wire;
  private final Listener listener;
  private final Duration timeout;
  private final long timeoutNanos;
  private final byte[] outgoing = new byte[Wire.CONTROL_BYTES];

  // These count messages, and wrap at 32 bits as they do on the wire.
  private int sent;
  private int seenByPeer;
  private int received;
  private int reported;

  private long heartbeatNanos;
  private long nowNanos;
  private long lastSentNanos;
  private long lastHeardNanos;
  private boolean started;
  private boolean peerClosed;

  public ControlChannel(Wire wire, Duration timeout, Listener listener) {
    this.wire = wire;
    this.timeout = timeout;
    this.listener = listener;
    timeoutNanos = timeout.toNanos();
    heartbeatNanos = timeoutNanos / HEARTBEATS_PER_TIMEOUT;
  }

  public int poll(long now) {
    nowNanos = now;
    if (!started) {
      started = true;
      lastHeardNanos = now;
      // The side that dialled must speak first, even with nothing to say.
      lastSentNanos = now - heartbeatNanos;
    }
    int work = wire.poll(this);
    if (work == 0 && now - lastHeardNanos > timeoutNanos) {
      throw LinkException.passing(
          "The peer has been silent for "
              + timeout.toMillis()
              + " ms: it or the network is down. If it only pauses, raise rdma.peer.timeout.ms.");
    }
    return work;
  }

  /** Sends a heartbeat if one is due, or if the peer needs its control credit back. */
  public int keepAlive() {
    boolean due =
        received - reported >= REPORT_AFTER_MESSAGES || nowNanos - lastSentNanos >= heartbeatNanos;
    if (!due || !canSend()) {
      return 0;
    }
    begin(Control.HEARTBEAT);
    send(Control.HEADER_BYTES);
    return 1;
  }

  public boolean canSend() {
    // Keep the last credit for a message that returns credit, or both sides could deadlock.
    int usable = received == reported ? CREDIT - 1 : CREDIT;
    return !peerClosed && sent - seenByPeer < usable && wire.canSend();
  }

  /** The array in which to write the body of the next message. */
  public byte[] begin(byte type) {
    Arrays.fill(outgoing, 0, Control.leastBytes(type), (byte) 0);
    outgoing[Control.TYPE] = type;
    return outgoing;
  }

  public void send(int length) {
    Bytes.putShort(outgoing, Control.LENGTH, length);
    Bytes.putInt(outgoing, Control.SEEN, received);
    Bytes.putInt(outgoing, Control.TIMEOUT_MS, (int) timeout.toMillis());
    wire.send(outgoing, length, outgoing[Control.TYPE] == Control.CLOSE);
    sent++;
    reported = received;
    lastSentNanos = nowNanos;
  }

  /** Sends CLOSE, unless the peer has already sent its own. */
  public void close(long acknowledged, String reason, boolean orderly, boolean refuses) {
    if (peerClosed) {
      return;
    }
    byte[] message = begin(Control.CLOSE);
    int fault = refuses ? Control.FLAG_FAULT | Control.FLAG_REFUSAL : Control.FLAG_FAULT;
    message[Control.FLAGS] = (byte) (orderly ? 0 : fault);
    Bytes.putLong(message, Control.CLOSE_ACKNOWLEDGED, acknowledged);
    send(PeerText.write(reason, message, Control.CLOSE_REASON));
  }

  @Override
  public void onControl(byte[] message, int arrived) {
    lastHeardNanos = nowNanos;
    byte type = message[Control.TYPE];
    int length = Bytes.getUnsignedShort(message, Control.LENGTH);
    if (arrived < Control.HEADER_BYTES || length > arrived || length < Control.leastBytes(type)) {
      throw Wire.violation("a control message of the wrong length");
    }
    int seen = Bytes.getInt(message, Control.SEEN);
    if (Integer.compareUnsigned(seen - seenByPeer, sent - seenByPeer) > 0) {
      throw Wire.violation("credit for control messages that were never sent");
    }
    seenByPeer = seen;
    received++;
    long peerTimeoutMs = Integer.toUnsignedLong(Bytes.getInt(message, Control.TIMEOUT_MS));
    long shorterMs = Math.clamp(peerTimeoutMs, SHORTEST_TIMEOUT_MS, timeout.toMillis());
    heartbeatNanos = shorterMs * 1_000_000 / HEARTBEATS_PER_TIMEOUT;
    listener.onMessage(type, message, length);
    if (type == Control.CLOSE) {
      peerClosed = true;
      String reason = PeerText.read(message, Control.CLOSE_REASON, length);
      if ((message[Control.FLAGS] & Control.FLAG_REFUSAL) != 0) {
        throw LinkException.refusal("The peer refuses this sender, and says: " + reason);
      }
      throw (message[Control.FLAGS] & Control.FLAG_FAULT) == 0
          ? LinkException.orderly("The peer has closed the link.")
          : LinkException.passing("The peer has closed the link, and says: " + reason);
    }
  }

  @Override
  public void onWritten(long bytes) {
    lastHeardNanos = nowNanos;
    listener.onWritten(bytes);
  }
}
