package io.rdmaconnect.connector.metrics;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;

/** A task or a stream in one word. Connect's own status is RUNNING for all of these. */
public enum Condition {
  STREAMING,
  /** It has a peer, and no samples have moved lately. */
  IDLE,
  /** Messages come, and none is kept. */
  REJECTING,
  /** Kafka confirms nothing. */
  STALLED,
  NO_PEER,
  CANNOT_LISTEN,
  FAILED;

  public static Condition of(LinkStatus link, LinkSettings settings, Activity activity) {
    LinkSettings.Addresses addresses = settings.addresses();
    if (link.state() == LinkState.FAILED) {
      return FAILED;
    }
    // A link that also dials listens only once nobody has answered.
    if (!addresses.listen().isEmpty()
        && addresses.connect().isEmpty()
        && !link.listening()
        && link.faults() > 0) {
      return CANNOT_LISTEN;
    }
    return link.peers() == 0 ? NO_PEER : activity.condition();
  }
}
