package io.rdmaconnect.formats;

/** Bytes that are not in their format, or a value that a format cannot hold, with the remedy. */
public final class FormatException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int QUOTED_CHARS = 60;

  public FormatException(String message) {
    // No stack trace: a peer can cause one of these for every frame.
    super(message, null, false, false);
  }

  /** The same fault, with the place where it was found put first. */
  public FormatException at(String place) {
    return new FormatException(place + ": " + getMessage());
  }

  /** Outside text made fit for a message: short, and on one line. */
  static String quote(String text) {
    return "'" + printable(text, QUOTED_CHARS) + "'";
  }

  static String printable(String text, int maxChars) {
    String shown = text.length() > maxChars ? text.substring(0, maxChars) + "..." : text;
    return shown.replace("\t", "\\t").replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
