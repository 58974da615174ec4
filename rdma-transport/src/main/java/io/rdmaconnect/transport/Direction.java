package io.rdmaconnect.transport;

/** Which way records move, seen from this process. */
public enum Direction {
  /** The source connector, and {@code rdma-connect receive}. */
  INBOUND,
  /** The sink connector, and {@code rdma-connect send}. */
  OUTBOUND
}
