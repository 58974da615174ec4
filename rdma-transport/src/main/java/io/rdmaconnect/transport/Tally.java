package io.rdmaconnect.transport;

/**
 * A ring sender's own count of its run.
 *
 * @param isLast whether the run has ended, so that this is its closing count
 * @param records how many records the run has had
 * @param dropped how many samples the sender had to drop, in all
 * @param droppedAtEnd how many of those came after its last record, where no gap can show them
 */
public record Tally(boolean isLast, long records, long dropped, long droppedAtEnd) {
  public static final Tally NONE = new Tally(false, 0, 0, 0);
}
