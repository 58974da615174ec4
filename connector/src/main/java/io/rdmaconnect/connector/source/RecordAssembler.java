package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.sequence.SequenceTracker;
import io.rdmaconnect.connector.records.SampleGroup;
import io.rdmaconnect.connector.source.SourceMetrics.Count;
import io.rdmaconnect.connector.source.offsets.Batch;
import io.rdmaconnect.connector.source.offsets.Draft;
import io.rdmaconnect.connector.source.offsets.Run;
import io.rdmaconnect.connector.source.offsets.RunCounts;
import io.rdmaconnect.connector.source.offsets.StreamOffset;
import io.rdmaconnect.formats.ColumnCodec;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Tally;
import java.util.Objects;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.jspecify.annotations.Nullable;

/** Turns one connection's messages into records, with offsets and with headers that report gaps. */
final class RecordAssembler {
  private static final int SAMPLE_HEAP_BYTES = 64;
  private static final int BOXED_HEAP_BYTES = 32;

  /** A converter makes objects of a message, which take this many times its length. */
  private static final int CONVERTED_HEAP_FACTOR = 8;

  final InboundStream connection;
  final SourcePartitionState partition;
  private final TaskParts task;
  private final int samplesPerRecord;
  private final Run run;
  private final SourceMetrics metrics;
  private final StreamRejections rejections;
  private final PeerMetadata metadata;
  private final RunHeaders runHeaders;
  private final @Nullable RunReport report;
  private @Nullable Description description;
  private @Nullable SampleLayout layout;
  private @Nullable String unreadable;
  private long unreportedSamples;
  private boolean hadSample;
  private @Nullable OpenRecord open;
  private int lastRecordSamples = 1;

  /** A record of several samples that is still being filled. */
  private final class OpenRecord {
    final RecordShape shape;
    final SampleGroup samples;
    final long openedNanos = System.nanoTime();
    final SchemaAndValue key = metadata.key();
    final ConnectHeaders headers;
    final long step;
    final long arrival;
    long convertedBound;
    long heapBytes;
    StreamOffset offset;
    int messages;

    OpenRecord(RecordShape shape, long step, int index, long arrival, StreamOffset offset) {
      this.shape = shape;
      samples = shape.open(lastRecordSamples);
      convertedBound = metadata.recordBytes() + shape.sizes().emptyRecordBound();
      headers = runHeaders.of(step, index);
      this.step = step;
      this.arrival = arrival;
      this.offset = offset;
    }

    boolean takes(RecordShape next, Sample sample, long sampleArrival, long bound) {
      return shape.equals(next)
          && samples.takes(sample, sampleArrival)
          && partition.limit.allows(convertedBound + bound);
    }
  }

  /** The layout is that of the sender's first description, or null if the format has no samples. */
  RecordAssembler(
      InboundStream connection,
      SourcePartitionState partition,
      TaskParts task,
      @Nullable SampleLayout layout) {
    this.layout = layout;
    description = connection.description();
    this.connection = connection;
    this.partition = partition;
    this.task = task;
    samplesPerRecord = task.config.samplesPerRecord();
    run = partition.connect(connection, layout == null ? 0 : layout.sequenceBits());
    metrics = partition.metrics();
    rejections = new StreamRejections(task, connection, partition, run);
    metadata = new PeerMetadata(task, partition);
    runHeaders = new RunHeaders(task.factory, run, rejections, metadata);
    String signals = layout == null ? "" : layout.signals.toString();
    report =
        task.runs == null
            ? null
            : new RunReport(
                task.runs, connection, partition, run, task.config.link().protocol(), signals);
  }

  /**
   * Throws a {@link FormatException} if the source cannot take what the message is described as.
   */
  @SuppressWarnings("ReferenceEquality")
  SampleLayout layoutOf(InboundRecord message) {
    Description given = connection.descriptionOf(message);
    if (given != description) {
      description = given;
      unreadable = null;
      try {
        layout = task.decoder.layoutOf(given);
      } catch (FormatException e) {
        unreadable = e.getMessage();
      }
    }
    if (unreadable != null) {
      throw new FormatException(unreadable);
    }
    return Objects.requireNonNull(layout);
  }

  /**
   * Throws a {@link DataException}, and adds nothing, if a sample is too large for a record.
   *
   * @return how many of the message's followers it has taken too
   */
  int addSamples(InboundRecord message, SampleBatch samples, SampleLayout layout) {
    long position = message.position();
    int first = run.writtenSamples(position);
    if (first >= samples.size()) {
      metrics.add(Count.DELIVERED, 1);
      skipTo(position + 1);
      return 0;
    }
    if (metadata.takeOfSamples(message)) {
      flush();
    }
    for (int i = first; i < samples.size(); i++) {
      checkSize(layout.shapeOf(samples.get(i)), samples.get(i), message.receivedNanos());
    }
    long step = 0;
    for (int i = first; i < samples.size(); i++) {
      Sample sample = samples.get(i);
      step = step(sample.hasSequence(), sample.sequence());
      // A message's samples then share a number, so readers of runs need more to find repeats.
      int index = sample.hasSequence() || report == null ? RunHeaders.NO_INDEX : i;
      if (!sample.hasSequence()) {
        sample.setSequence(position);
      }
      count(step, sample.originNanos(), message.receivedNanos());
      boolean last = i == samples.size() - 1;
      StreamOffset offset = last ? offset(position + 1, 0) : offset(position, i + 1);
      addSample(layout, sample, step, index, offset, message.receivedNanos(), last ? 1 : 0);
    }
    unreportedSamples += samples.size() - first;
    run.advanceTo(position + 1);
    return step == 0 && open != null && layout.columns != null && task.config.writesBlocks()
        ? addFollowers(message, layout.columns, open, samples.get(0))
        : 0;
  }

  /** Fills the open block straight from the link's bytes, for as long as samples just go on. */
  private int addFollowers(
      InboundRecord message, ColumnCodec codec, OpenRecord block, Sample last) {
    long bound = block.shape.sizes().sampleBound(last.size());
    long room = (partition.limit.bytes() - block.convertedBound) / bound;
    int most = message.followers(Math.clamp(room, 0, samplesPerRecord - block.samples.size()));
    if (most == 0 || !partition.limit.allows(block.convertedBound + most * bound)) {
      return 0;
    }
    var frames =
        new ColumnCodec.Frames(
            message.array(), message.valueOffset() + message.stride(), message.stride(), most);
    int count = block.samples.pack(codec, frames, message.receivedNanos());
    message.takeFollowers(count);
    run.takeConsecutive(count);
    unreportedSamples += count;
    long heapBytes = count * (SAMPLE_HEAP_BYTES + block.shape.packedHeapBytes(last));
    grow(block, count * bound, heapBytes, offset(run.nextPosition(), 0), count);
    return count;
  }

  private void checkSize(RecordShape shape, Sample sample, long arrival) {
    RecordSizes sizes = shape.sizes();
    long around = metadata.recordBytes();
    if (!partition.limit.allows(
        around + sizes.emptyRecordBound() + sizes.sampleBound(sample.size()))) {
      long plainBytes = (long) Long.BYTES * sample.size();
      partition.limit.check(
          around + sizes.measure(partition.topic, shape.valueOf(sample, arrival), plainBytes));
    }
  }

  private void addSample(
      SampleLayout layout,
      Sample sample,
      long step,
      int index,
      StreamOffset offset,
      long arrival,
      int ended) {
    RecordShape shape = layout.shapeOf(sample);
    if (samplesPerRecord == 1) {
      // A Struct of named signals boxes each value.
      long valueBytes = layout.boxes ? BOXED_HEAP_BYTES : Long.BYTES;
      long heapBytes = SAMPLE_HEAP_BYTES + valueBytes * sample.size();
      ConnectHeaders headers = runHeaders.of(step, index);
      batch()
          .add(
              new Draft(
                  partition.topic,
                  metadata.key(),
                  shape.valueOf(sample, arrival),
                  headers,
                  offset,
                  arrival,
                  ended,
                  1,
                  runHeaders.settleGap(headers, step),
                  heapBytes + metadata.heapBytes()));
      return;
    }
    long heapBytes = SAMPLE_HEAP_BYTES + shape.packedHeapBytes(sample);
    long bound = shape.sizes().sampleBound(sample.size());
    // Headers describe a record's first sample, so a gap or a repeat starts a new record.
    if (step != 0 || (open != null && !open.takes(shape, sample, arrival, bound))) {
      flush();
    }
    if (open == null) {
      open = new OpenRecord(shape, step, index, arrival, offset);
      heapBytes += metadata.heapBytes() + shape.groupHeapBytes();
    }
    open.samples.pack(sample, arrival);
    grow(open, bound, heapBytes, offset, ended);
  }

  /** Accounts for samples that the open record has just taken. */
  private void grow(OpenRecord record, long bound, long heapBytes, StreamOffset offset, int ended) {
    record.convertedBound += bound;
    record.heapBytes += heapBytes;
    record.offset = offset;
    record.messages += ended;
    task.submitted.reserve(heapBytes);
    if (record.samples.size() == samplesPerRecord) {
      flush();
    }
  }

  /**
   * Adds a message that is not read as samples: bytes, a converter's value or a tombstone. Throws a
   * {@link DataException}, and adds nothing, if Kafka would not take it.
   */
  void addValue(InboundRecord message, SchemaAndValue value) {
    metadata.take(message);
    int length = Math.max(0, message.valueLength());
    if (!partition.limit.allows(metadata.recordBytes() + task.sizes.valueBound(value, length))) {
      partition.limit.check(
          metadata.recordBytes() + task.sizes.measure(partition.topic, value, length));
    }
    flush();
    // A tombstone has no sequence. Among numbered samples, the next sample reports any gap.
    long step = run.hasSequences() ? 0 : step(false, 0);
    if (value.value() != null) {
      boolean isTimed = message.timestampNanos() != OutboundRecord.NO_TIMESTAMP;
      count(step, isTimed ? message.timestampNanos() : 0, message.receivedNanos());
    }
    unreportedSamples++;
    ConnectHeaders headers = runHeaders.of(step, RunHeaders.NO_INDEX);
    long heapBytes = (long) length * (value.value() instanceof byte[] ? 1 : CONVERTED_HEAP_FACTOR);
    batch()
        .add(
            new Draft(
                partition.topic,
                metadata.key(),
                value,
                headers,
                offset(message.position() + 1, 0),
                message.receivedNanos(),
                1,
                1,
                runHeaders.settleGap(headers, step),
                heapBytes + metadata.heapBytes()));
    run.advanceTo(message.position() + 1);
  }

  /** Counts a message that the task cannot read, or that Kafka would not take. */
  void reject(InboundRecord message, String reason) {
    metrics.add(Count.REJECTED, 1);
    dropped(1, message.position() + 1, reason, message.receivedNanos());
    rejections.reject(message, reason, offset(run.nextPosition(), 0), message.receivedNanos());
  }

  /** Notes a frame that the link itself refused and counted. */
  void rejectedByLink(String reason, long nowNanos) {
    countMissed(1, nowNanos);
    flush();
    StreamOffset offset = offset(run.nextPosition(), run.writtenSamples(run.nextPosition()));
    rejections.reject(null, reason, offset, nowNanos);
  }

  void dropped(long count, long nextPosition, String reason, long arrival) {
    countMissed(count, arrival);
    skipTo(nextPosition);
    batch().reject(count, nextPosition, reason);
  }

  private void count(long step, long originNanos, long arrival) {
    if (report != null) {
      report.beforeSample(step, originNanos, arrival);
    }
    run.count(step, originNanos, arrival);
  }

  private void countMissed(long messages, long arrival) {
    if (report != null) {
      report.beforeLoss(arrival);
    }
    run.addMissed(messages, arrival);
  }

  /** Moves past messages that give no record, so that they are acknowledged too. */
  private void skipTo(long nextPosition) {
    flush();
    run.advanceTo(nextPosition);
    batch().extendTo(offset(nextPosition, 0));
  }

  /** Counts and returns the next sample's step, as {@link SequenceTracker} defines it. */
  private long step(boolean hasSequence, long sequence) {
    long id = run.id();
    RunCounts counts = run.counts();
    if (!hadSample) {
      hadSample = true;
      partition.resume.onFirstSample(run, hasSequence, sequence);
    }
    long step = run.step(hasSequence, sequence);
    if (step > 0) {
      metrics.add(Count.GAPS, 1);
      metrics.add(Count.MISSING_SAMPLES, step);
    } else if (step == SequenceTracker.REPEAT) {
      metrics.add(Count.REPEATS, 1);
    } else if (step == SequenceTracker.START_OVER) {
      metrics.add(Count.RESTARTS, 1);
      flush();
      partition.resume.onSequenceRestart(run);
    }
    if (report != null && run.id() != id) {
      report.endEarlierRun(id, counts);
    }
    return step;
  }

  private StreamOffset offset(long position, int sample) {
    return partition.resume.offset(run, position, sample);
  }

  private Batch batch() {
    return task.submitted.batch(run.sender, rejections);
  }

  /** Does what is due at the end of each poll. */
  void endPoll(long nowNanos) {
    if (lingerLeftNanos(nowNanos) <= 0) {
      flush();
    }
    metrics.onTaken(unreportedSamples);
    unreportedSamples = 0;
    if (report != null && !task.offsets.isPending(connection)) {
      report.endPoll();
    }
  }

  void onTally(Tally tally) {
    if (report != null) {
      if (tally.isLast()) {
        flush();
      }
      report.onTally(tally);
    }
  }

  /** How much longer the open record may wait for samples, or the maximum if none is open. */
  long lingerLeftNanos(long nowNanos) {
    return open == null
        ? Long.MAX_VALUE
        : task.config.linger().toNanos() - (nowNanos - open.openedNanos);
  }

  /** How many messages end in the record that is being filled. */
  int unsubmittedMessages() {
    return open == null ? 0 : open.messages;
  }

  /** Submits the open record, if there is one, even if it is not full. */
  void flush() {
    OpenRecord full = open;
    if (full == null) {
      return;
    }
    open = null;
    lastRecordSamples = full.samples.size();
    task.submitted.reserve(-full.heapBytes);
    SchemaAndValue value = full.samples.finish();
    batch()
        .add(
            new Draft(
                partition.topic,
                full.key,
                value,
                full.headers,
                full.offset,
                full.arrival,
                full.messages,
                lastRecordSamples,
                runHeaders.settleGap(full.headers, full.step),
                full.heapBytes));
  }

  void close() {
    flush();
    metrics.onTaken(unreportedSamples);
    if (report != null) {
      report.onDisconnect();
    }
    partition.disconnect(connection, run);
  }
}
