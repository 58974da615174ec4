package io.rdmaconnect.transport;

import org.jspecify.annotations.Nullable;

/** A fault on a link. The message says what was tried, why it failed and what to do. */
public final class LinkException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean permanent;

  private LinkException(String message, boolean permanent, @Nullable Throwable cause) {
    super(message, cause);
    this.permanent = permanent;
  }

  /** A fault that waiting may mend, such as a peer that is not up yet. */
  public static LinkException passing(String message) {
    return new LinkException(message, false, null);
  }

  /** A fault that waiting cannot mend, such as a missing library. */
  public static LinkException permanent(String message) {
    return new LinkException(message, true, null);
  }

  /** The same, with the exception that showed it. */
  public static LinkException permanent(String message, Throwable cause) {
    return new LinkException(message, true, cause);
  }

  public boolean isPermanent() {
    return permanent;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
