package io.rdmaconnect.connector.source.offsets;

import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;

/**
 * What a record is made of, and what it stands for in the counts.
 *
 * @param arrivalNanos when its first message arrived
 * @param endedMessages how many of the link's messages end in it
 * @param samples how many samples it holds: 1 for any other message, and 0 for an error record
 * @param gap how many samples are missing just before it
 * @param heapBytes about how much heap its key, value and headers take
 */
public record Draft(
    String topic,
    SchemaAndValue key,
    SchemaAndValue value,
    ConnectHeaders headers,
    StreamOffset offset,
    long arrivalNanos,
    int endedMessages,
    int samples,
    long gap,
    long heapBytes) {
  /** The samples that its run counts. A tombstone is none. */
  int countedSamples() {
    return value.value() == null ? 0 : samples;
  }
}
