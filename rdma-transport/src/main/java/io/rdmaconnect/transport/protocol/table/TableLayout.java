package io.rdmaconnect.transport.protocol.table;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.buffer.RecordLayout;

/**
 * A table is an array of slots, each with two copies that are written in turn. A copy is a record
 * with a checksum in place of its length and a version in place of its position. An adapter may
 * place a WRITE's bytes in any order, so only the checksum can tell that a copy is whole.
 *
 * <pre>
 * 0          8         16          24           28             32
 * | checksum | version | timestamp | key length | value length | value, key, zeros ...
 * </pre>
 */
final class TableLayout {
  static final int CHECKSUM = 0;
  static final int VERSION = RecordLayout.POSITION;
  static final int COPIES = 2;
  static final int COPY_ALIGNMENT = 64;

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private TableLayout() {}

  /** The aligned length that the header in this copy gives, or -1 if it cannot be. */
  static int usedBytes(byte[] copy) {
    int keyLength = RecordLayout.keyLength(copy, 0);
    int valueLength = RecordLayout.valueLength(copy, 0);
    long bytes = (long) RecordLayout.HEADER_BYTES + keyLength + Math.max(valueLength, 0);
    return keyLength < 0 || valueLength < -1 || bytes > copy.length ? -1 : Bytes.align((int) bytes);
  }

  static long checksum(byte[] copy, int usedBytes) {
    long sum = MULTIPLIER;
    for (int at = VERSION; at < usedBytes; at += Long.BYTES) {
      sum = (sum ^ Bytes.getLong(copy, at)) * MULTIPLIER;
      sum ^= sum >>> 32;
    }
    return sum;
  }
}
