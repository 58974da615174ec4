package io.rdmaconnect.connector.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.connector.source.SourceMetrics.Count;
import io.rdmaconnect.connector.source.offsets.Batch;
import io.rdmaconnect.connector.source.offsets.Draft;
import io.rdmaconnect.connector.source.offsets.Run;
import io.rdmaconnect.connector.source.offsets.StreamOffset;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import java.util.Arrays;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/** Counts and logs what one connection loses, and keeps it in the error topic. */
final class StreamRejections implements Batch.Listener {
  private static final int MAX_KEPT_BYTES = 512 << 10;

  /** Kafka refuses a record mostly for its size, and would refuse a whole copy of it too. */
  private static final int MAX_KEPT_OF_REFUSED_BYTES = 1024;

  /** Room in an error record for its headers, besides the reason. */
  private static final int SPARE_BYTES = 2 * RecordSizes.OVERHEAD_BYTES;

  private final TaskParts task;
  private final InboundStream connection;
  private final SourcePartitionState partition;
  private final SourceMetrics metrics;
  private final Run run;

  StreamRejections(
      TaskParts task, InboundStream connection, SourcePartitionState partition, Run run) {
    this.task = task;
    this.connection = connection;
    this.partition = partition;
    this.run = run;
    metrics = partition.metrics();
  }

  /** Takes a message that the task cannot read, or null for a frame that the link refused. */
  void reject(@Nullable InboundRecord message, String reason, StreamOffset offset, long arrival) {
    log(reason);
    if (partition.errorTopic.isEmpty()) {
      return;
    }
    byte[] bytes = {};
    if (message != null) {
      int from = message.valueOffset();
      int length = Math.clamp(message.valueLength(), 0, keptBytes(reason));
      bytes = Arrays.copyOfRange(message.array(), from, from + length);
    }
    keep(bytes, reason, message == null ? -1 : message.position(), offset, arrival);
  }

  @Override
  public void onSettled(int delivered, int skipped, int samples, long firstArrivalNanos) {
    metrics.onSettled(delivered, skipped, samples, firstArrivalNanos);
  }

  @Override
  public void onRefused(Draft refused, boolean startsGap) {
    metrics.add(Count.REJECTED, refused.endedMessages());
    metrics.add(Count.MISSING_SAMPLES, refused.samples());
    metrics.add(Count.GAPS, startsGap ? 1 : 0);
  }

  /** The message itself is gone by now, so a value that is not bytes is kept as text. */
  @Override
  public void reportRefusal(Draft refused, String reason) {
    boolean isErrorRecord = refused.samples() == 0;
    log(isErrorRecord ? "Its record in " + refused.topic() + " is lost too. " + reason : reason);
    if (isErrorRecord || partition.errorTopic.isEmpty()) {
      return;
    }
    Object value = refused.value().value();
    byte[] bytes = value instanceof byte[] own ? own : String.valueOf(value).getBytes(UTF_8);
    keep(
        Arrays.copyOf(
            bytes,
            Math.clamp(keptBytes(reason), 0, Math.min(bytes.length, MAX_KEPT_OF_REFUSED_BYTES))),
        reason,
        refused.offset().position() - refused.endedMessages(),
        run.sender.currentOffset(),
        refused.arrivalNanos());
  }

  @Override
  public void markGap(Headers headers, long gap) {
    task.factory.add(headers.remove(RecordNames.GAP_HEADER), RecordNames.GAP_HEADER, gap);
  }

  private void log(String reason) {
    metrics.onRejection(reason);
    task.rejections.warn(
        () ->
            "Rejected a message of '%s' from %s. %s"
                .formatted(connection.name(), connection.peer(), reason));
  }

  /** Half of the room, since a converter may write the bytes as text. */
  private int keptBytes(String reason) {
    long room = partition.limit.bytes() - SPARE_BYTES - reason.length();
    return Math.clamp(room / 2, 0, MAX_KEPT_BYTES);
  }

  private void keep(byte[] bytes, String reason, long position, StreamOffset offset, long arrival) {
    var headers = new ConnectHeaders();
    task.factory.add(headers, RecordNames.RUN_HEADER, run.headerValue());
    task.factory.add(headers, RecordNames.REASON_HEADER, reason);
    task.factory.add(headers, RecordNames.PEER_HEADER, connection.peer());
    if (position >= 0) {
      task.factory.add(headers, RecordNames.POSITION_HEADER, position);
    }
    SchemaAndValue value = partition.errorValues.valueOf(bytes, headers);
    long heapBytes = 2L * (bytes.length + reason.length());
    task.submitted
        .batch(run.sender, this)
        .add(
            new Draft(
                partition.errorTopic,
                partition.key,
                value,
                headers,
                offset,
                arrival,
                0,
                0,
                0,
                heapBytes));
  }
}
