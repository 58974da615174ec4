package io.rdmaconnect.connector.sink;

import java.util.Collection;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * The records that the task has been given and the link has not taken. Pausing the consumer keeps
 * it within one batch for each partition, and keeps the consumer in its group.
 */
interface Backlog extends AutoCloseable {
  /** Keeps the records, and sends none. */
  void hold(Collection<SinkRecord> records);

  /** Sends what it holds and then these, as far as the link has room, and keeps the rest. */
  void send(Collection<SinkRecord> records);

  Collection<SinkRecord> records();

  /** Whether the consumer should read no more of this partition for now. */
  boolean holdsBack(TopicPartition partition);

  /** Whether it can go on as soon as the link has room or the consumer has fetched. */
  boolean isBusy();

  void clear();

  /**
   * With {@code finishes}, it keeps a record that is half sent, as its partition resumes after it.
   */
  void revoke(Set<TopicPartition> gone, boolean finishes);

  @Override
  void close();
}
