package io.rdmaconnect.transport.protocol.ring;

/**
 * The ring entry that offers a fragment of a large record.
 *
 * <pre>
 * 0        4      8          16             20       24      28    32        40
 * | length | kind | position | record bytes | offset | bytes | key | address |
 * </pre>
 */
final class Fragment {
  static final byte KIND = 2;

  // Length, kind and position lie where a record has them.
  static final int RECORD_BYTES = 16;
  static final int OFFSET = 20;
  static final int FRAGMENT_BYTES = 24;
  static final int KEY = 28;
  static final int ADDRESS = 32;
  static final int ENTRY_BYTES = 40;

  /** How long the registered buffers for fragments are kept after their last use. */
  static final long KEEP_BUFFERS_NANOS = 1_000_000_000;

  private Fragment() {}
}
