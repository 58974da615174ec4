package io.rdmaconnect.cli.receive;

/**
 * How far a partition or a sender's run has been written. One record can make several lines, so
 * this holds the last line's offset or ring position, and how many lines of its record are to come.
 */
final class OutputPosition {
  private long index = -1;
  private long more;

  /** Whether that line has already been written. */
  boolean covers(long index, long more) {
    return index < this.index || (index == this.index && more >= this.more);
  }

  void moveTo(long index, long more) {
    this.index = index;
    this.more = more;
  }

  /** The offset or position to resume at: that of the first record not completely written. */
  long next() {
    return more > 0 ? index : index + 1;
  }
}
