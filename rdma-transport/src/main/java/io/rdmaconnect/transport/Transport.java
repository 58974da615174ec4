package io.rdmaconnect.transport;

/** What carries a link's bytes. */
public enum Transport {
  /** Reliable connected verbs. */
  RC,
  /** Unreliable datagram verbs, unicast or multicast. */
  UD,
  /** Shared memory between two processes on one host. */
  SHM
}
