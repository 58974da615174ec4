package io.rdmaconnect.transport;

import org.jspecify.annotations.Nullable;

/** A fault on a link. The message says what was tried, why it failed and what to do. */
public final class LinkException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private enum Kind {
    ORDERLY,
    PASSING,
    REFUSAL,
    PERMANENT
  }

  private final Kind kind;

  private LinkException(String message, Kind kind, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** No fault: the peer has left as it should. */
  public static LinkException orderly(String message) {
    return new LinkException(message, Kind.ORDERLY, null);
  }

  /** A fault that waiting may mend, such as a peer that is not up yet. */
  public static LinkException passing(String message) {
    return new LinkException(message, Kind.PASSING, null);
  }

  /** A receiver will not serve a sender, until one of the two is set up otherwise. */
  public static LinkException refusal(String message) {
    return new LinkException(message, Kind.REFUSAL, null);
  }

  /** A fault that waiting cannot mend, such as a missing library. */
  public static LinkException permanent(String message) {
    return new LinkException(message, Kind.PERMANENT, null);
  }

  /** The same, with the exception that showed it. */
  public static LinkException permanent(String message, Throwable cause) {
    return new LinkException(message, Kind.PERMANENT, cause);
  }

  public boolean isPermanent() {
    return kind == Kind.PERMANENT;
  }

  public boolean isRefusal() {
    return kind == Kind.REFUSAL;
  }

  public boolean isOrderly() {
    return kind == Kind.ORDERLY;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
