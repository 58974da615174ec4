package io.rdmaconnect.cli.recording;

import org.apache.kafka.common.TopicPartition;

/** The offsets of a partition from {@code start} up to {@code end}, which is not one of them. */
record Span(TopicPartition partition, long start, long end) {
  Span from(long offset) {
    return new Span(partition, offset, end);
  }

  Span until(long offset) {
    return new Span(partition, start, offset);
  }

  long length() {
    return end - start;
  }
}
