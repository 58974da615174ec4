package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.records.PackedSamples;
import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.connector.source.Tally.Count;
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

/** Makes the records of one connection, with their offsets and the marks of what is missing. */
final class Feed {
  /** Of a rejected message, so that its record is never too large for the producer. */
  private static final int MAX_KEPT_BYTES = 512 << 10;

  final InboundStream connection;
  final NamedStream stream;
  final Run run;

  private final SourceConfig config;
  private final SampleStructs structs;
  private final Labels labels;
  private final Outbox outbox;
  private final SchemaAndValue streamKey;
  private final Tally tally;
  private boolean begun;
  private @Nullable Chunk chunk;
  private @Nullable Group group;
  private int lastGroupSize = 1;
  private @Nullable Header runHeader;
  private long runHeaderMark;

  /** The samples of a record that waits to be filled. */
  private static final class Group {
    final PackedSamples samples;
    final long startedNanos = System.nanoTime();
    final ConnectHeaders headers;
    final long arrivalNanos;
    StreamOffset offset;
    int messages;

    Group(PackedSamples samples, ConnectHeaders headers, long arrivalNanos, StreamOffset offset) {
      this.samples = samples;
      this.headers = headers;
      this.arrivalNanos = arrivalNanos;
      this.offset = offset;
    }
  }

  Feed(
      InboundStream connection,
      NamedStream stream,
      SourceConfig config,
      SampleStructs structs,
      Labels labels,
      Outbox outbox) {
    this.connection = connection;
    this.stream = stream;
    this.config = config;
    this.structs = structs;
    this.labels = labels;
    this.outbox = outbox;
    run = stream.connect(connection);
    tally = stream.tally();
    streamKey = labels.key(stream.name);
    begun = config.isRing();
  }

  void addSamples(InboundRecord message, SampleBatch samples) {
    long position = message.position();
    int first = position == run.nextPosition ? run.samplesToSkip : 0;
    if (first >= samples.size()) {
      tally.add(Count.DELIVERED, 1);
      passOver(position + 1);
      return;
    }
    for (int i = first; i < samples.size(); i++) {
      Sample sample = samples.get(i);
      long step = step(sample.hasSequence(), sample.sequence());
      if (!sample.hasSequence()) {
        sample.setSequence(position);
      }
      boolean last = i == samples.size() - 1;
      StreamOffset offset = last ? run.offset(position + 1, 0) : run.offset(position, i + 1);
      long arrival = message.receivedNanos();
      addSample(sample, step, offset, arrival, last ? 1 : 0);
    }
    taken(position + 1);
  }

  private void addSample(Sample sample, long step, StreamOffset offset, long arrival, int ends) {
    if (config.samplesPerRecord() == 1) {
      emit(
          stream.topic,
          streamKey,
          structs.schema(),
          structs.of(sample, arrival),
          headers(step),
          offset,
          arrival,
          ends,
          1);
      return;
    }
    if (step != 0) {
      // Headers speak of a record's first sample.
      flush();
    }
    if (group == null) {
      group = new Group(new PackedSamples(structs, lastGroupSize), headers(step), arrival, offset);
    }
    group.samples.pack(sample, arrival);
    group.offset = offset;
    group.messages += ends;
    if (group.samples.size() == config.samplesPerRecord()) {
      flush();
    }
  }

  /** Adds a message that is not read as samples: bytes, a converter's value or a tombstone. */
  void addValue(InboundRecord message, @Nullable Schema schema, @Nullable Object value) {
    byte[] peersKey = message.key();
    SchemaAndValue key = peersKey == null ? streamKey : labels.key(peersKey);
    flush();
    // A tombstone among numbered samples leaves the marks to the next of them.
    ConnectHeaders headers = headers(run.sequences.hasStarted() ? 0 : step(false, 0));
    labels.addPeers(headers, message);
    StreamOffset offset = run.offset(message.position() + 1, 0);
    emit(stream.topic, key, schema, value, headers, offset, message.receivedNanos(), 1, 1);
    taken(message.position() + 1);
  }

  /** Notes a message that the task cannot read. */
  void reject(InboundRecord message, String reason) {
    tally.add(Count.REJECTED, 1);
    run.missedMessages++;
    passOver(message.position() + 1);
    keepRejected(message, reason, message.receivedNanos());
  }

  /** Notes a frame that the link itself refused and counted. */
  void rejectedByLink(String reason, long nowNanos) {
    run.missedMessages++;
    flush();
    keepRejected(null, reason, nowNanos);
  }

  void dropped(long count, long nextPosition) {
    run.missedMessages += count;
    passOver(nextPosition);
  }

  private void keepRejected(@Nullable InboundRecord message, String reason, long arrival) {
    if (stream.errorTopic.isEmpty()) {
      return;
    }
    ConnectHeaders headers = headers(0);
    labels.add(headers, RecordNames.REASON_HEADER, reason);
    labels.add(headers, RecordNames.PEER_HEADER, connection.peer());
    byte[] bytes = {};
    if (message != null) {
      labels.add(headers, RecordNames.POSITION_HEADER, message.position());
      int from = message.valueOffset();
      int length = Math.clamp(message.valueLength(), 0, MAX_KEPT_BYTES);
      bytes = Arrays.copyOfRange(message.array(), from, from + length);
    }
    StreamOffset offset = run.offset(run.nextPosition, run.samplesToSkip);
    emit(
        stream.errorTopic,
        streamKey,
        Schema.OPTIONAL_BYTES_SCHEMA,
        bytes,
        headers,
        offset,
        arrival,
        0,
        0);
  }

  /** Lets the acknowledgements go past messages that make no record. */
  private void passOver(long nextPosition) {
    flush();
    taken(nextPosition);
    chunk().extendTo(nextPosition);
  }

  private void taken(long nextPosition) {
    run.nextPosition = nextPosition;
    run.samplesToSkip = 0;
  }

  /** How the next record follows on the one before, as {@link SequenceTracker} tells it. */
  private long step(boolean hasSequence, long sequence) {
    if (!begun) {
      begun = true;
      stream.beginSendRun(run, hasSequence, sequence);
    }
    boolean comparable = hasSequence && run.sequences.hasStarted();
    long bySequence = hasSequence ? run.sequences.advance(sequence) : 0;
    long step = comparable ? bySequence : run.missedMessages;
    run.missedMessages = 0;
    if (step == 0) {
      run.sequenceMayLag = false;
    } else if (step == SequenceTracker.REPEAT) {
      tally.add(Count.REPEATS, 1);
    } else if (step == SequenceTracker.START_OVER) {
      tally.add(Count.RESTARTS, 1);
      run.startOver(stream.freshRunId());
    } else {
      tally.add(Count.GAPS, 1);
      tally.add(Count.MISSING_SAMPLES, step);
    }
    return step;
  }

  /** New for each record, since a transform may change them in place. */
  private ConnectHeaders headers(long step) {
    if (runHeader == null || runHeaderMark != run.mark()) {
      runHeaderMark = run.mark();
      runHeader =
          labels
              .add(new ConnectHeaders(), RecordNames.RUN_HEADER, runHeaderMark)
              .lastWithName(RecordNames.RUN_HEADER);
    }
    var headers = new ConnectHeaders();
    headers.add(runHeader);
    if (step == SequenceTracker.REPEAT) {
      labels.add(headers, RecordNames.REPEAT_HEADER, true);
    } else if (step > 0) {
      labels.add(headers, RecordNames.GAP_HEADER, step);
      if (run.sequenceMayLag) {
        labels.add(headers, RecordNames.GAP_ESTIMATED_HEADER, true);
        run.sequenceMayLag = false;
      }
    }
    return headers;
  }

  /** How long the record that is being filled may still wait; very long if there is none. */
  long lingerLeftNanos(long nowNanos) {
    return group == null
        ? Long.MAX_VALUE
        : config.linger().toNanos() - (nowNanos - group.startedNanos);
  }

  /** Makes a record of the samples that wait for more. */
  void flush() {
    Group full = group;
    if (full != null) {
      group = null;
      full.samples.trim();
      lastGroupSize = full.samples.size();
      emit(
          stream.topic,
          streamKey,
          structs.arraySchema(),
          full.samples,
          full.headers,
          full.offset,
          full.arrivalNanos,
          full.messages,
          full.samples.size());
    }
  }

  private void emit(
      String topic,
      SchemaAndValue key,
      @Nullable Schema schema,
      @Nullable Object value,
      ConnectHeaders headers,
      StreamOffset offset,
      long arrival,
      int messages,
      int samples) {
    Chunk open = chunk();
    var record =
        new LinkRecord(
            stream.partition,
            offset,
            topic,
            key,
            schema,
            value,
            arrival,
            headers,
            open,
            messages,
            samples);
    open.add(record, arrival);
    open.extendTo(offset.position);
    outbox.add(record);
  }

  private Chunk chunk() {
    if (chunk == null) {
      chunk = new Chunk(run, tally);
    }
    return chunk;
  }

  /** Closes this poll's chunk. It must be called before the worker gets the records. */
  void seal() {
    if (chunk != null) {
      outbox.seal(chunk);
      chunk = null;
    }
  }
}
