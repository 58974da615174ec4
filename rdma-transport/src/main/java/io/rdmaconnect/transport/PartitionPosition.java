package io.rdmaconnect.transport;

/** The Kafka offset that a receiver wants next from one partition. */
public record PartitionPosition(String topic, int partition, long nextOffset) {
  /** Asks for every partition that the receiver does not name, from the start of its log. */
  public static final PartitionPosition ALL_FROM_START = new PartitionPosition("", 0, 0);
}
