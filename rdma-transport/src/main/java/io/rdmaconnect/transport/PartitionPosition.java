package io.rdmaconnect.transport;

/** The Kafka offset that a receiver wants next from one partition. */
public record PartitionPosition(String topic, int partition, long nextOffset) {}
