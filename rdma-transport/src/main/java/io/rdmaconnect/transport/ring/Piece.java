package io.rdmaconnect.transport.ring;

/** The layout of the ring entry that offers a piece of a large record. */
final class Piece {
  static final byte KIND = 2;

  // Length, kind and position lie where a record has them.
  static final int RECORD_BYTES = 16;
  static final int OFFSET = 20;
  static final int PIECE_BYTES = 24;
  static final int KEY = 28;
  static final int ADDRESS = 32;
  static final int ENTRY_BYTES = 40;

  /** How long the registered buffers for pieces are kept after their last use. */
  static final long KEEP_BUFFERS_NANOS = 1_000_000_000;

  private Piece() {}
}
