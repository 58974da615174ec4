package io.rdmaconnect.transport;

/** The link can never carry this record. The link itself still works, and takes the next one. */
public final class RecordRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RecordRefusedException(String causeAndRemedy) {
    super(causeAndRemedy);
  }
}
