package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.sequence.SequenceTracker;
import io.rdmaconnect.connector.records.PackedSamples;
import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.connector.source.SourceMetrics.Count;
import io.rdmaconnect.connector.source.offsets.Run;
import io.rdmaconnect.connector.source.offsets.StreamOffset;
import io.rdmaconnect.connector.source.offsets.SubmittedRecords;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import java.util.Arrays;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns one connection's messages into records, with offsets and with headers that report gaps. */
final class RecordAssembler {
  /** A rejected message is cut to this length, so that the producer accepts its record. */
  private static final int MAX_REJECTED_BYTES = 512 << 10;

  final InboundStream connection;
  final SourcePartitionState partition;

  private final SourceConfig config;
  private final SampleStructs structs;
  private final KeyHeaderFactory factory;
  private final SubmittedRecords submitted;
  private final Run run;
  private final SourceMetrics metrics;
  private final SchemaAndValue streamKey;
  private boolean hadSample;
  private @Nullable Header runHeader;
  private long runHeaderValue;
  private @Nullable OpenRecord open;
  private int lastRecordSamples = 1;

  /** A record of several samples that is still being filled. */
  private final class OpenRecord {
    final PackedSamples samples = new PackedSamples(structs, lastRecordSamples);
    final long openedNanos = System.nanoTime();
    final ConnectHeaders headers;
    final long arrival;
    StreamOffset offset;
    int messages;

    OpenRecord(ConnectHeaders headers, long arrival, StreamOffset offset) {
      this.headers = headers;
      this.arrival = arrival;
      this.offset = offset;
    }

    void submit() {
      samples.trim();
      int size = samples.size();
      Schema schema = structs.arraySchema();
      batch()
          .add(
              partition.topic,
              streamKey,
              schema,
              samples,
              headers,
              offset,
              arrival,
              messages,
              size);
    }
  }

  RecordAssembler(
      InboundStream connection,
      SourcePartitionState partition,
      SourceConfig config,
      SampleStructs structs,
      SubmittedRecords submitted) {
    this.connection = connection;
    this.partition = partition;
    this.config = config;
    this.structs = structs;
    this.submitted = submitted;
    factory = new KeyHeaderFactory(config);
    run = partition.connect(connection);
    metrics = partition.metrics();
    streamKey = factory.key(partition.name);
  }

  void addSamples(InboundRecord message, SampleBatch samples) {
    long position = message.position();
    int first = run.writtenSamples(position);
    if (first >= samples.size()) {
      metrics.add(Count.DELIVERED, 1);
      skipTo(position + 1);
      return;
    }
    for (int i = first; i < samples.size(); i++) {
      Sample sample = samples.get(i);
      long step = step(sample.hasSequence(), sample.sequence());
      if (!sample.hasSequence()) {
        sample.setSequence(position);
      }
      boolean last = i == samples.size() - 1;
      StreamOffset offset = last ? offset(position + 1, 0) : offset(position, i + 1);
      addSample(sample, step, offset, message.receivedNanos(), last ? 1 : 0);
    }
    run.advanceTo(position + 1);
  }

  private void addSample(Sample sample, long step, StreamOffset offset, long arrival, int ended) {
    if (config.samplesPerRecord() == 1) {
      Schema schema = structs.schema();
      Object value = structs.of(sample, arrival);
      batch()
          .add(partition.topic, streamKey, schema, value, headers(step), offset, arrival, ended, 1);
      return;
    }
    if (step != 0) {
      // Headers describe a record's first sample, so a gap or a repeat starts a new record.
      flush();
    }
    if (open == null) {
      open = new OpenRecord(headers(step), arrival, offset);
    }
    open.samples.pack(sample, arrival);
    open.offset = offset;
    open.messages += ended;
    if (open.samples.size() == config.samplesPerRecord()) {
      flush();
    }
  }

  /** Adds a message that is not read as samples: bytes, a converter's value or a tombstone. */
  void addValue(InboundRecord message, @Nullable Schema schema, @Nullable Object value) {
    byte[] peersKey = message.key();
    SchemaAndValue key = peersKey == null ? streamKey : factory.key(peersKey);
    flush();
    // A tombstone has no sequence. Among numbered samples, the next sample reports any gap.
    ConnectHeaders headers = headers(run.hasSequences() ? 0 : step(false, 0));
    factory.addPeerHeaders(headers, message);
    StreamOffset offset = offset(message.position() + 1, 0);
    batch()
        .add(partition.topic, key, schema, value, headers, offset, message.receivedNanos(), 1, 1);
    run.advanceTo(message.position() + 1);
  }

  /** Counts a message that the task cannot read. */
  void reject(InboundRecord message, String reason) {
    metrics.add(Count.REJECTED, 1);
    dropped(1, message.position() + 1);
    addErrorRecord(message, reason, message.receivedNanos());
  }

  /** Notes a frame that the link itself refused and counted. */
  void rejectedByLink(String reason, long nowNanos) {
    run.addMissed(1);
    flush();
    addErrorRecord(null, reason, nowNanos);
  }

  void dropped(long count, long nextPosition) {
    run.addMissed(count);
    skipTo(nextPosition);
  }

  private void addErrorRecord(@Nullable InboundRecord message, String reason, long arrival) {
    if (partition.errorTopic.isEmpty()) {
      return;
    }
    ConnectHeaders headers = headers(0);
    factory.add(headers, RecordNames.REASON_HEADER, reason);
    factory.add(headers, RecordNames.PEER_HEADER, connection.peer());
    byte[] bytes = {};
    if (message != null) {
      factory.add(headers, RecordNames.POSITION_HEADER, message.position());
      int from = message.valueOffset();
      int length = Math.clamp(message.valueLength(), 0, MAX_REJECTED_BYTES);
      bytes = Arrays.copyOfRange(message.array(), from, from + length);
    }
    StreamOffset offset = offset(run.nextPosition(), run.writtenSamples(run.nextPosition()));
    Schema schema = Schema.OPTIONAL_BYTES_SCHEMA;
    batch().add(partition.errorTopic, streamKey, schema, bytes, headers, offset, arrival, 0, 0);
  }

  /** Moves past messages that give no record, so that they are acknowledged too. */
  private void skipTo(long nextPosition) {
    flush();
    run.advanceTo(nextPosition);
    batch().extendTo(nextPosition);
  }

  /** Counts and returns the next sample's step, as {@link SequenceTracker} defines it. */
  private long step(boolean hasSequence, long sequence) {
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
      partition.resume.onSequenceRestart(run);
    }
    return step;
  }

  /** Each record needs its own collection of headers, since a transform may change it in place. */
  private ConnectHeaders headers(long step) {
    var headers = new ConnectHeaders();
    if (runHeader == null || runHeaderValue != run.headerValue()) {
      runHeaderValue = run.headerValue();
      factory.add(headers, RecordNames.RUN_HEADER, runHeaderValue);
      runHeader = headers.lastWithName(RecordNames.RUN_HEADER);
    } else {
      headers.add(runHeader);
    }
    if (step == SequenceTracker.REPEAT) {
      factory.add(headers, RecordNames.REPEAT_HEADER, true);
    } else if (step > 0) {
      factory.add(headers, RecordNames.GAP_HEADER, step);
      if (run.takeGapEstimated()) {
        factory.add(headers, RecordNames.GAP_ESTIMATED_HEADER, true);
      }
    }
    return headers;
  }

  private StreamOffset offset(long position, int sample) {
    return partition.resume.offset(run, position, sample);
  }

  private SubmittedRecords.Batch batch() {
    return submitted.batch(run.sender, metrics);
  }

  /** How much longer the open record may wait for samples, or the maximum if none is open. */
  long lingerLeftNanos(long nowNanos) {
    return open == null
        ? Long.MAX_VALUE
        : config.linger().toNanos() - (nowNanos - open.openedNanos);
  }

  /** Submits the open record, if there is one, even if it is not full. */
  void flush() {
    if (open != null) {
      lastRecordSamples = open.samples.size();
      open.submit();
      open = null;
    }
  }

  void close() {
    flush();
    partition.disconnect(connection, run);
  }
}
