package io.rdmaconnect.connector.worker;

/**
 * Works out which records an exactly-once worker has finished with. Such a worker confirms filtered
 * records only with its next transaction, and opens none if it filtered them all, so a sender that
 * waits for their acknowledgement would wait for ever. Create it on the task's thread.
 *
 * <p>Assumes that:
 *
 * <ul>
 *   <li>{@code start} and {@code poll} run on one thread, and the worker polls again only after it
 *       has dispatched all the records of the last poll;
 *   <li>an exactly-once worker calls {@code commit} on that thread at each transaction boundary,
 *       when every record dispatched so far is committed or filtered;
 *   <li>any other worker calls {@code commit} on that thread only after its last poll.
 * </ul>
 */
public final class TransactionBoundaries {
  private final Thread pollingThread = Thread.currentThread();
  private long dispatched;
  private long finished;

  /** Notes a call of {@code commit}, from any thread. */
  public void onCommit() {
    if (Thread.currentThread().equals(pollingThread)) {
      finished = dispatched;
    }
  }

  /**
   * Notes a call of {@code poll}.
   *
   * @param earlier how many polls came before this one
   * @return how many of those the worker has finished with
   */
  public long onPoll(long earlier) {
    dispatched = earlier;
    return finished;
  }
}
