package io.rdmaconnect.connector.source.offsets;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A record's source offset. The worker reads few of them, so the entries are made lazily. */
public final class StreamOffset extends AbstractMap<String, Object> {
  /** Offsets on {@code send} have no position, since its senders cannot resume. */
  static final long NO_POSITION = -1;

  private static final String STREAM = "stream";
  private static final String SENDER = "sender";
  private static final String RUN = "run";
  private static final String POSITION = "position";
  private static final String SAMPLE = "sample";
  private static final String SEQUENCE = "sequence";
  private static final String RESTARTS = "restarts";
  private static final String REJECTED = "rejected";
  private static final List<String> FIELDS =
      List.of(RUN, POSITION, SAMPLE, SEQUENCE, RESTARTS, REJECTED);

  final long run;

  /** The first message that is not wholly in Kafka. */
  final long position;

  /** How many samples of that message are in Kafka. */
  final int sample;

  final boolean hasSequence;

  /** The highest sequence so far. */
  final long sequence;

  /** How often the sequence has started over within a ring's run. */
  final long restarts;

  /** Null unless runs are recorded. */
  final @Nullable RunCounts counts;

  /** How many messages before the position were not kept. Only an offset that was read has it. */
  long rejected;

  /** The batch that it was submitted in. What is stored depends on what became of that. */
  private @Nullable Submission submission;

  /** It leaves out the batch's records, so that a kept offset does not keep those. */
  record Submission(Sender sender, long batch, RefusedSamples refused) {}

  StreamOffset(
      long run,
      long position,
      int sample,
      boolean hasSequence,
      long sequence,
      long restarts,
      @Nullable RunCounts counts) {
    this.counts = counts;
    this.run = run;
    this.position = position;
    this.sample = sample;
    this.hasSequence = hasSequence;
    this.sequence = sequence;
    this.restarts = restarts;
  }

  /** The position after the record, or a negative number on {@code send}. */
  public long position() {
    return position;
  }

  /** Where a sender stands before its first record. */
  static StreamOffset start(long run) {
    return new StreamOffset(run, NO_POSITION, 0, false, 0, 0, null);
  }

  boolean isAfter(long otherPosition, int otherSample) {
    return position > otherPosition || (position == otherPosition && sample > otherSample);
  }

  StreamOffset copy() {
    return new StreamOffset(run, position, sample, hasSequence, sequence, restarts, counts);
  }

  StreamOffset submittedIn(Submission batch) {
    submission = batch;
    return this;
  }

  static Map<String, Object> partition(String stream) {
    return Collections.singletonMap(STREAM, stream);
  }

  /** On {@code send}, senders on one host share a name, and each has a slot under it. */
  static Map<String, Object> partition(String stream, int slot) {
    if (slot == 0) {
      return partition(stream);
    }
    // The store compares keys as bytes, so the order of the fields must be fixed.
    Map<String, Object> partition = new LinkedHashMap<>(partition(stream));
    partition.put(SENDER, slot);
    return Collections.unmodifiableMap(partition);
  }

  /** Null for a record that is about a stream, and not of it. */
  static @Nullable String streamOf(Map<String, ?> partition) {
    return partition.get(STREAM) instanceof String stream ? stream : null;
  }

  public static void checkPartition(@Nullable Map<String, ?> partition) {
    if (partition == null
        || partition.size() != (partition.get(SENDER) instanceof Number ? 2 : 1)
        || !(partition.get(STREAM) instanceof String)) {
      throw new ConnectException(
          "The partition " + partition + " names no stream. Write it as {\"stream\": NAME}.");
    }
  }

  /** Throws a {@link ConnectException} if the offset is malformed. */
  public static StreamOffset parse(Map<String, ?> offset) {
    if (!offset.containsKey(RUN)
        || !offset.keySet().stream()
            .allMatch(field -> FIELDS.contains(field) || RunCounts.FIELDS.contains(field))
        || (offset.containsKey(SAMPLE) && !offset.containsKey(POSITION))) {
      throw new ConnectException(
          "The offset %s is malformed. Write it as {\"run\": N, \"position\": N}; its only other fields are sample, sequence, restarts, rejected and the counts of its run."
              .formatted(offset));
    }
    var parsed =
        new StreamOffset(
            number(offset, RUN, Long.MIN_VALUE, Long.MAX_VALUE),
            offset.containsKey(POSITION)
                ? number(offset, POSITION, 0, Long.MAX_VALUE)
                : NO_POSITION,
            (int) number(offset, SAMPLE, 0, Integer.MAX_VALUE),
            offset.containsKey(SEQUENCE),
            number(offset, SEQUENCE, Long.MIN_VALUE, Long.MAX_VALUE),
            number(offset, RESTARTS, 0, Long.MAX_VALUE),
            offset.containsKey(RunCounts.FIELDS.getFirst())
                ? RunCounts.of(
                    RunCounts.FIELDS.stream()
                        .mapToLong(it -> number(offset, it, Long.MIN_VALUE, Long.MAX_VALUE))
                        .toArray())
                : null);
    parsed.rejected = number(offset, REJECTED, 0, Long.MAX_VALUE);
    return parsed;
  }

  /** Accepts text too, since some JSON tools round a 64-bit number. */
  private static long number(Map<String, ?> offset, String field, long min, long max) {
    if (!offset.containsKey(field)) {
      return 0;
    }
    String fault =
        "The offset's %s is %s. Use a whole number from %d to %d."
            .formatted(field, offset.get(field), min, max);
    long number;
    try {
      number = Long.parseLong(String.valueOf(offset.get(field)));
    } catch (NumberFormatException e) {
      throw new ConnectException(fault, e);
    }
    if (number < min || number > max) {
      throw new ConnectException(fault);
    }
    return number;
  }

  @Override
  public Set<Entry<String, Object>> entrySet() {
    if (submission == null) {
      return entries(rejected, counts);
    }
    StreamOffset safe = submission.sender().storable(this, submission.batch());
    // An offset that is held back may be that of the run before.
    RefusedSamples refused = Objects.requireNonNullElse(safe.submission, submission).refused();
    return safe.entries(
        submission.sender().rejectedBefore(safe.position),
        safe.counts == null ? null : refused.settleAt(safe.position, safe.counts));
  }

  private Set<Entry<String, Object>> entries(long rejectedBefore, @Nullable RunCounts ofRun) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put(RUN, run);
    if (position != NO_POSITION) {
      fields.put(POSITION, position);
    }
    if (sample > 0) {
      fields.put(SAMPLE, (long) sample);
    }
    if (hasSequence) {
      fields.put(SEQUENCE, sequence);
    }
    if (restarts > 0) {
      fields.put(RESTARTS, restarts);
    }
    if (rejectedBefore > 0) {
      fields.put(REJECTED, rejectedBefore);
    }
    long[] numbers = ofRun == null ? new long[0] : ofRun.numbers();
    for (int i = 0; i < numbers.length; i++) {
      fields.put(RunCounts.FIELDS.get(i), numbers[i]);
    }
    return Collections.unmodifiableMap(fields).entrySet();
  }
}
