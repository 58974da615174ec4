package io.rdmaconnect.formats;

/** Bytes that are not in their format, or a value that a format cannot hold, with the remedy. */
public final class FormatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public FormatException(String message) {
    // No stack trace: a peer can cause one of these for every frame.
    super(message, null, false, false);
  }

  /** The same fault, with the place where it was found put first. */
  public FormatException at(String place) {
    return new FormatException(place + ": " + getMessage());
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
