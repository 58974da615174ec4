package io.rdmaconnect.transport;

/**
 * Live counts for one stream name, across its connections, readable from any thread. At rest,
 * {@code received = dropped + rejected + buffered + taken}.
 */
public interface StreamCounters {
  String name();

  /** Records and frames that came off the wire, whatever became of them. */
  long received();

  /** The bytes of their values. */
  long bytes();

  /** Dropped because the buffer was full, or on UDP the socket's. */
  long dropped();

  /** Refused by the link itself. */
  long rejected();

  /** Waiting in the buffer. */
  long buffered();

  /** Handed to {@link InboundHandler#onRecord}. */
  long taken();

  long connections();

  /** Connections open now. */
  int open();
}
