package io.rdmaconnect.transport;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * Turns confirmations that come in any order into acknowledgements of a contiguous prefix. One
 * thread adds entries in stream order, and any thread confirms them.
 */
public final class Acknowledgements {
  private final LongConsumer onAdvance;

  /** The entries from the oldest unconfirmed one on: each one's position, by its ticket. */
  private final SequencedMap<Long, Long> pending = new LinkedHashMap<>();

  private final Set<Long> confirmed = new HashSet<>();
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
    pending.put(nextTicket, nextPosition);
    return nextTicket++;
  }

  /** Confirms one entry. A second confirmation of it does nothing. */
  public synchronized void confirm(long ticket) {
    if (pending.containsKey(ticket)) {
      confirmed.add(ticket);
    }
    long before = safePosition;
    while (!pending.isEmpty() && confirmed.remove(pending.firstEntry().getKey())) {
      safePosition = Math.max(safePosition, pending.pollFirstEntry().getValue());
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
    return pending.size();
  }
}
