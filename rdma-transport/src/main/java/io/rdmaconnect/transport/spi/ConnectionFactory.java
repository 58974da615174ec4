package io.rdmaconnect.transport.spi;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.LinkException;
import org.jspecify.annotations.Nullable;

/** Listens and dials on one transport. No call blocks: the link's waiter gives the results. */
public interface ConnectionFactory extends AutoCloseable {
  /** A listener, or a dial under way. Closing it leaves the connections that it made alone. */
  interface Attempt extends AutoCloseable {
    @Override
    void close();
  }

  /** Receives the results of an attempt. */
  interface Outcome {
    /** Why the link cannot take one more peer now, or null if it can. */
    @Nullable String refusal();

    /** Hands over a connection, which the link must close. */
    void connected(Connection connection, Channel channel);

    /** A peer was turned away. The listener goes on. */
    void refused(String causeAndRemedy);

    /** The link works, but with a lasting weakness that its user should know of. */
    default void limited(String causeAndRemedy) {}

    /** The attempt is over, and the link must close it. */
    void failed(LinkException fault);
  }

  /** Whether the address can be used without waiting for DNS. If not, ask again later. */
  default boolean isLookedUp(Address address, boolean local) {
    return true;
  }

  Attempt listen(Address address, Outcome outcome);

  Attempt dial(Address address, Outcome outcome);

  /** Runs the transport's timers. */
  void tick(long nowNanos);

  /** Frees what is left, after every attempt and connection has been closed. */
  @Override
  void close();
}
