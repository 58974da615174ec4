package io.rdmaconnect.transport.buffer;

/** Where the user has ended a sender's run, and whether the receiver has put that on record. */
public final class RunEnd {
  private final Wakers wakers;
  private volatile long position = -1;
  private volatile boolean awaitsConfirmation;
  private volatile boolean confirmed;

  RunEnd(Wakers wakers) {
    this.wakers = wakers;
  }

  /** User's thread. */
  public void mark(long records) {
    position = records;
    wakers.link().run();
  }

  /** User's thread: whether there is nothing more to wait for from the last receiver. */
  public boolean isSettled() {
    return confirmed || !awaitsConfirmation;
  }

  /** Link's thread, as are those below. */
  public boolean isAt(long records) {
    return position == records;
  }

  public void awaitConfirmation(boolean receiverRecordsRuns) {
    awaitsConfirmation = receiverRecordsRuns;
    wakers.user().run();
  }

  public void confirm() {
    confirmed = true;
    wakers.user().run();
  }
}
