package io.rdmaconnect.transport;

import java.util.List;

/**
 * A receiver's answer to a ring sender that has connected.
 *
 * @param position the first position of this run that the receiver lacks; 0 for a new run
 * @param partitions where the receiver stands in Kafka, for a sink with {@code sink.resume=peer}
 */
public record Resume(long position, List<PartitionPosition> partitions) {
  public Resume {
    partitions = List.copyOf(partitions);
  }

  public static Resume at(long position) {
    return new Resume(position, List.of());
  }
}
