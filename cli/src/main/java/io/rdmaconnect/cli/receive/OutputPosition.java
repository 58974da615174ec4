package io.rdmaconnect.cli.receive;

/**
 * How far a partition or a sender's run has been written. A record can make several lines, so a
 * place is a record's index and the number of its lines still to come.
 */
final class OutputPosition {
  private long index = -1;
  private long more;

  /** Whether that line is at or before this place. */
  boolean covers(long index, long more) {
    return index < this.index || (index == this.index && more >= this.more);
  }

  void moveTo(long index, long more) {
    this.index = index;
    this.more = more;
  }

  /** The first record that is not whole. */
  long next() {
    return more > 0 ? index : index + 1;
  }
}
