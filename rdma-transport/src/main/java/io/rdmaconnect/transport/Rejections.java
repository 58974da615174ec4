package io.rdmaconnect.transport;

/**
 * The records of one run that a ring's receiver has acknowledged but will never keep.
 *
 * @param count how many, since the run began
 * @param reason the cause and remedy for the latest
 */
public record Rejections(long count, String reason) {
  public static final Rejections NONE = new Rejections(0, "");

  public Rejections plus(long more, String latestReason) {
    return more == 0 ? this : new Rejections(count + more, latestReason);
  }

  /** Of two accounts of one run, the one that has counted further. */
  public Rejections orLater(Rejections other) {
    return other.count > count ? other : this;
  }
}
