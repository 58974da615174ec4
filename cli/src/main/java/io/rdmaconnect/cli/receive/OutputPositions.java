package io.rdmaconnect.cli.receive;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.transport.PartitionPosition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How far each Kafka partition and each sender's run has been written. */
final class OutputPositions {
  private static final int MAX_PARTITIONS = 65_536;

  private record Partition(String topic, int number) {}

  private final Map<Partition, OutputPosition> partitions = new LinkedHashMap<>();
  private final Map<Run, OutputPosition> runs = new LruMap<>();

  OutputPosition of(Run run) {
    return runs.computeIfAbsent(run, _ -> new OutputPosition());
  }

  OutputPosition of(String topic, int partition) {
    OutputPosition written =
        partitions.computeIfAbsent(new Partition(topic, partition), _ -> new OutputPosition());
    // Evicting a partition would let its records be written twice, so fail instead.
    if (partitions.size() > MAX_PARTITIONS) {
      throw Failure.of(
          "The records come from more than "
              + MAX_PARTITIONS
              + " partitions. Split the topics over several receivers.");
    }
    return written;
  }

  List<PartitionPosition> partitionPositions() {
    return partitions.entrySet().stream()
        .map(
            each ->
                new PartitionPosition(
                    each.getKey().topic(), each.getKey().number(), each.getValue().next()))
        .toList();
  }
}
