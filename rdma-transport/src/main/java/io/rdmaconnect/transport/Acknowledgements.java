package io.rdmaconnect.transport;

import java.util.function.LongConsumer;

/**
 * Turns confirmations that come in any order into acknowledgements of a contiguous prefix. One
 * thread adds entries in stream order, and any thread confirms them.
 */
public final class Acknowledgements {
  private static final int FIRST_CAPACITY = 64;

  private final LongConsumer onAdvance;
  private long[] nextPositions = new long[FIRST_CAPACITY];
  private boolean[] confirmed = new boolean[FIRST_CAPACITY];
  private long oldestTicket;
  private long nextTicket;
  private long safePosition;

  /**
   * @param safePosition the position before which everything is already safe
   * @param onAdvance told each new safe position, in order; it must not block
   */
  public Acknowledgements(long safePosition, LongConsumer onAdvance) {
    this.safePosition = safePosition;
    this.onAdvance = onAdvance;
  }

  /**
   * Adds an entry that makes everything before {@code nextPosition} safe, once it and all earlier
   * entries are confirmed. The caller bounds {@link #pending}.
   *
   * @return the ticket to confirm
   */
  public synchronized long add(long nextPosition) {
    if (nextTicket - oldestTicket == nextPositions.length) {
      grow();
    }
    nextPositions[slot(nextTicket)] = nextPosition;
    confirmed[slot(nextTicket)] = false;
    return nextTicket++;
  }

  /** Confirms one entry. A second confirmation of it does nothing. */
  public synchronized void confirm(long ticket) {
    if (ticket < oldestTicket || ticket >= nextTicket) {
      return;
    }
    confirmed[slot(ticket)] = true;
    long before = safePosition;
    while (oldestTicket < nextTicket && confirmed[slot(oldestTicket)]) {
      safePosition = Math.max(safePosition, nextPositions[slot(oldestTicket++)]);
    }
    if (safePosition > before) {
      onAdvance.accept(safePosition);
    }
  }

  public synchronized long safePosition() {
    return safePosition;
  }

  /** Entries from the oldest unconfirmed one on. */
  public synchronized int pending() {
    return (int) (nextTicket - oldestTicket);
  }

  private int slot(long ticket) {
    return (int) (ticket & (nextPositions.length - 1));
  }

  private void grow() {
    int capacity = nextPositions.length * 2;
    long[] morePositions = new long[capacity];
    boolean[] moreConfirmed = new boolean[capacity];
    for (long ticket = oldestTicket; ticket < nextTicket; ticket++) {
      int to = (int) (ticket & (capacity - 1));
      morePositions[to] = nextPositions[slot(ticket)];
      moreConfirmed[to] = confirmed[slot(ticket)];
    }
    nextPositions = morePositions;
    confirmed = moreConfirmed;
  }
}
