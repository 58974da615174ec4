package io.rdmaconnect.transport;

/** What a link is doing. */
public enum LinkState {
  /** No peer yet, or none now. The link is listening or dialling. */
  WAITING,
  CONNECTED,
  /** Stopped by a fault that waiting cannot mend. */
  FAILED,
  CLOSED
}
