package io.rdmaconnect.transport;

/** What carries a link's bytes. */
public enum Transport {
  /** Reliable connected verbs. */
  RC,
  /** Unreliable datagram verbs, unicast or multicast. */
  UD,
  /** Shared memory between two processes on one host. */
  SHM,
  /** The kernel's UDP sockets, unicast or multicast, for a peer with no RDMA adapter. */
  UDP
}
