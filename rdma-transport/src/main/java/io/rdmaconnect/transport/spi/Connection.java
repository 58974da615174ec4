package io.rdmaconnect.transport.spi;

/** One peer's connection, as the link's loop sees it. Its data goes through a {@link Channel}. */
public interface Connection extends AutoCloseable {
  /** The peer's address, for messages. */
  String peer();

  /** Asks to be woken by the peer's next message. The caller polls once more before it sleeps. */
  void arm();

  /** Says that the link is awake again. */
  void disarm();

  /** Whether all that was sent has left, or never will, so that closing loses nothing. */
  boolean isDrained();

  @Override
  void close();
}
