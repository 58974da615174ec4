package io.rdmaconnect.transport;

import java.util.List;

/**
 * What a peer said when it connected to a link that {@linkplain Outbound.Reconnect#ASK asks}.
 *
 * @param connection tells this connection from the ones before and after it
 * @param partitions the peer's positions; empty for a table, which starts empty
 */
public record PeerReport(long connection, List<PartitionPosition> partitions) {
  public PeerReport {
    partitions = List.copyOf(partitions);
  }
}
