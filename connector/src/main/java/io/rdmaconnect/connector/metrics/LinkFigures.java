package io.rdmaconnect.connector.metrics;

import io.rdmaconnect.transport.LinkStatus;

/** Reads {@link Beans.Link}'s attributes from a link's status. */
public interface LinkFigures extends Beans.Link {
  LinkStatus status();

  @Override
  default String getLinkState() {
    return status().state().name();
  }

  @Override
  default String getLinkDetail() {
    return status().detail();
  }

  @Override
  default boolean isListening() {
    return status().listening();
  }

  @Override
  default int getPeers() {
    return status().peers();
  }

  @Override
  default long getReconnects() {
    return status().reconnects();
  }

  @Override
  default long getFaults() {
    return status().faults();
  }

  @Override
  default long getCreditStalls() {
    return status().creditStalls();
  }

  @Override
  default double getBufferFill() {
    LinkStatus now = status();
    return (double) now.bufferedBytes() / (double) Math.max(1, now.bufferCapacityBytes());
  }
}
