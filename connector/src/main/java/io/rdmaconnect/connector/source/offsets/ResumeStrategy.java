package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkSettings;

/** How a protocol's senders continue after a reconnect or a restart. Each stream name has one. */
public sealed interface ResumeStrategy permits RingResume, SendResume {
  /** Calls {@code onRestart} when a connection brings another run than the stream had before. */
  static ResumeStrategy of(
      LinkSettings link,
      String stream,
      int sequenceBits,
      OffsetReader offsets,
      Runnable onRestart) {
    return switch (link.protocol()) {
      case RING -> new RingResume(stream, offsets, onRestart);
      case SEND ->
          new SendResume(stream, sequenceBits, offsets, onRestart, link.guards().maxPeers());
      case TABLE -> throw new IllegalArgumentException("A source cannot read a table.");
    };
  }

  /** Returns the run of a new connection. */
  Run onConnect(InboundStream connection, int sequenceBits);

  /** Is called once for a connection, before the run takes its first sample. */
  default void onFirstSample(Run run, boolean hasSequence, long sequence) {}

  /** Changes the run's header value, because its sequence has started over. */
  void onSequenceRestart(Run run);

  void onDisconnect(InboundStream connection, Run run);

  /** The offset of a record that ends just before this sample of the message at this position. */
  StreamOffset offset(Run run, long position, int sample);
}
