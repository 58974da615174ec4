package io.rdmaconnect.transport;

/** The link cannot carry this record. The link itself still works, and takes the next one. */
public final class RecordRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean byPeer;

  public RecordRefusedException(String causeAndRemedy) {
    this(causeAndRemedy, false);
  }

  public RecordRefusedException(String causeAndRemedy, boolean byPeer) {
    super(causeAndRemedy);
    this.byPeer = byPeer;
  }

  /**
   * Whether only the connected peer's limit refuses the record, so that another peer may take it.
   */
  public boolean isByPeer() {
    return byPeer;
  }
}
