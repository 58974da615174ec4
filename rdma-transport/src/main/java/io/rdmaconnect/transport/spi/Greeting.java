package io.rdmaconnect.transport.spi;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Protocol;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The eight bytes with which each side names its protocol, before any memory is set up for it. On
 * {@code send} there is no greeting, as VILLASnode sends none.
 *
 * <pre>
 * 0        4         5          6      7   8
 * | "RDMC" | version | protocol | role | 0 | only in a refusal: the reason, in UTF-8
 * </pre>
 */
public record Greeting(Protocol protocol, Direction direction) {
  public static final int BYTES = 8;

  /** A refusal must fit the private data of rdma_cm's smallest reject, which is UD's. */
  public static final int MAX_REFUSAL_BYTES = 136;

  private static final byte[] MAGIC = {'R', 'D', 'M', 'C'};
  private static final int VERSION_AT = 4;
  private static final int PROTOCOL_AT = 5;
  private static final int ROLE_AT = 6;
  private static final byte VERSION = 1;
  private static final byte REFUSAL = 0;
  private static final byte RING = 1;
  private static final byte TABLE = 2;
  private static final byte SENDER = 1;
  private static final byte RECEIVER = 2;

  public byte[] encode() {
    if (protocol == Protocol.SEND) {
      return new byte[0];
    }
    byte[] bytes = Arrays.copyOf(MAGIC, BYTES);
    bytes[VERSION_AT] = VERSION;
    bytes[PROTOCOL_AT] = protocol == Protocol.RING ? RING : TABLE;
    bytes[ROLE_AT] = role();
    return bytes;
  }

  /** Why the peer's greeting does not match ours, or null if it does. Both sides log the text. */
  public @Nullable String mismatch(byte[] theirs) {
    boolean greeted = hasMagic(theirs);
    if (greeted && theirs[VERSION_AT] != VERSION) {
      return "one side speaks version %d of the protocol and the other %d. Upgrade the older one."
          .formatted(VERSION, Byte.toUnsignedInt(theirs[VERSION_AT]));
    }
    String ours = protocol.name().toLowerCase(Locale.ROOT);
    String spoken =
        switch (greeted ? theirs[PROTOCOL_AT] : -1) {
          case RING -> "ring";
          case TABLE -> "table";
          default -> greeted ? "an unknown protocol" : "send";
        };
    if (!spoken.equals(ours)) {
      return "one side speaks %s and the other %s. Give both the same rdma.protocol (--protocol)."
          .formatted(ours, spoken);
    }
    if (greeted && theirs[ROLE_AT] != SENDER + RECEIVER - role()) {
      return "both sides want to %s. Pair a sender with a source, and a receiver with a sink."
          .formatted(direction == Direction.OUTBOUND ? "send" : "receive");
    }
    return null;
  }

  public static byte[] refusal(String reason) {
    byte[] bytes = Arrays.copyOf(MAGIC, MAX_REFUSAL_BYTES);
    bytes[VERSION_AT] = VERSION;
    bytes[PROTOCOL_AT] = REFUSAL;
    return Arrays.copyOf(bytes, PeerText.write(reason, bytes, BYTES));
  }

  /** The reason in a refusal, or null if the bytes are not a refusal. */
  public static @Nullable String refusalIn(byte[] bytes) {
    return hasMagic(bytes) && bytes[PROTOCOL_AT] == REFUSAL
        ? PeerText.read(bytes, BYTES, bytes.length)
        : null;
  }

  private byte role() {
    return direction == Direction.OUTBOUND ? SENDER : RECEIVER;
  }

  private static boolean hasMagic(byte[] bytes) {
    return bytes.length >= BYTES && Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
  }
}
