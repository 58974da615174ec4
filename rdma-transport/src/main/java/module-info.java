import org.jspecify.annotations.NullMarked;

/** Moves records over RDMA verbs, shared memory and UDP. */
@NullMarked
module io.rdmaconnect.transport {
  requires transitive io.rdmaconnect.common;
  requires org.slf4j;

  exports io.rdmaconnect.transport;

  uses io.rdmaconnect.transport.TransportProvider;

  provides io.rdmaconnect.transport.TransportProvider with
      io.rdmaconnect.transport.link.LinuxTransportProvider;
}
