package io.rdmaconnect.connector.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.connector.source.offsets.Batch;
import io.rdmaconnect.connector.source.offsets.Draft;
import io.rdmaconnect.connector.source.offsets.RunCounts;
import io.rdmaconnect.connector.source.offsets.Sender;
import io.rdmaconnect.transport.Tally;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.Supplier;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.slf4j.LoggerFactory;

/**
 * Writes to {@code runs.topic}. Kafka has a run's start before any of its samples, and its verdict
 * only after them all, so the topic is true at whatever moment the worker is killed.
 */
final class RunWriter implements AutoCloseable {
  private static final int MAX_DUE = 4096;
  private static final int MAX_CLAIMED = 16_384;

  /** A run's record besides its signals: its schema, its name and its tags. */
  private static final int SPARE_BYTES = 4096;

  private record Due(String key, long mark, Supplier<RunRecord> record, Runnable then) {}

  private final TaskParts task;
  private final String topic;
  private final RecordLimit limit;
  private final OrphanedRuns orphans;
  private final boolean exactlyOnce;
  private final List<Due> due = new ArrayList<>();

  /** The keys of the runs that this task has met, which are therefore no orphans. */
  private final SequencedSet<String> claimed = new LinkedHashSet<>();

  RunWriter(TaskParts task, boolean exactlyOnce) {
    this.task = task;
    this.exactlyOnce = exactlyOnce;
    topic = task.config.runsTopic();
    limit = new RecordLimit(topic, task.config, task.inspector);
    orphans = new OrphanedRuns(task.config);
  }

  static long nowNanos() {
    return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
  }

  /** Puts a run on record as open, ahead of the records that its stream submits from here on. */
  void open(String key, Supplier<RunRecord> record) {
    claimed.addLast(key);
    if (claimed.size() > MAX_CLAIMED) {
      claimed.removeFirst();
    }
    for (int i = due.size() - 1; i >= 0; i--) {
      if (due.get(i).key().equals(key)) {
        // The run is on record as open until that verdict is written, and this goes out with it.
        due.add(i + 1, new Due(key, due.get(i).mark(), record, () -> {}));
        return;
      }
    }
    submit(record.get(), () -> {});
  }

  /**
   * Makes the record once all that was submitted so far is settled. Any thread then runs {@code
   * then}.
   */
  void writeWhenSettled(String key, Supplier<RunRecord> record, Runnable then) {
    due.add(new Due(key, task.submitted.mark(), record, then));
  }

  boolean isWaiting() {
    return !due.isEmpty();
  }

  /** Peers that come and go while Kafka is down must not pile records up. */
  boolean isFull() {
    return due.size() >= MAX_DUE;
  }

  /** Adds the records that are due to this poll's. */
  void submitDue() {
    for (RunRecord orphan; (orphan = orphans.poll()) != null; ) {
      if (!claimed.contains(orphan.key())) {
        submit(closed(orphan), () -> {});
      }
    }
    while (!due.isEmpty() && task.submitted.isSettledTo(due.getFirst().mark())) {
      Due next = due.removeFirst();
      submit(next.record().get(), next.then());
    }
  }

  /** The sender has gone, so the stored offset has the newest counts that there are. */
  private RunRecord closed(RunRecord orphan) {
    RunRecord.Identity whose = orphan.identity();
    RunRecord.Progress open = orphan.progress();
    RunCounts stored =
        task.offsets.countsOf(whose.stream(), whose.run(), task.config.link().guards().maxPeers());
    RunRecord.Progress counted = stored.progress(Tally.NONE, 0, nowNanos());
    long missing = Math.max(open.missing(), counted.missing());
    return orphan.with(
        new RunRecord.Progress(
            missing > 0 ? RunRecord.State.INCOMPLETE : RunRecord.State.UNVERIFIED,
            open.startedNanos(),
            counted.endedNanos(),
            open.firstOriginNanos() != null ? open.firstOriginNanos() : counted.firstOriginNanos(),
            Math.max(open.samples(), counted.samples()),
            missing));
  }

  private void submit(RunRecord whole, Runnable then) {
    RunRecord record = fitted(whole);
    // Transactions are committed in order, and a gate would stay closed until the next commit.
    Runnable openGate =
        record.progress().state() == RunRecord.State.OPEN && !exactlyOnce
            ? task.submitted.closeGate(record.identity().stream())
            : () -> {};
    var headers = new ConnectHeaders();
    task.factory.add(headers, RecordNames.TASK_HEADER, task.config.id().toString());
    Sender sender = Sender.withNoOffsets(record.identity().stream());
    long heapBytes = SPARE_BYTES + 2L * record.identity().signals().length();
    task.submitted
        .batch(sender, new Outcome(record.key(), openGate, then))
        .add(
            new Draft(
                topic,
                task.factory.key(record.key()),
                valueOf(record),
                headers,
                sender.currentOffset(),
                nowNanos(),
                0,
                0,
                0,
                heapBytes));
  }

  /** Leaves out a list of signals that is too long for Kafka, and then the tags. */
  private RunRecord fitted(RunRecord record) {
    RunRecord.Identity whose = record.identity();
    long bytes = SPARE_BYTES + (long) record.toJson().getBytes(UTF_8).length;
    if (limit.allows(bytes)) {
      return record;
    }
    boolean keepsTags = limit.allows(bytes - whose.signals().length());
    var shorter =
        new RunRecord.Identity(
            whose.stream(),
            whose.run(),
            whose.name(),
            keepsTags ? whose.tags() : Map.of(),
            "",
            whose.rateHz(),
            whose.protocol());
    return new RunRecord(shorter, record.place(), record.progress());
  }

  private SchemaAndValue valueOf(RunRecord record) {
    return switch (task.converter.kind()) {
      case BYTE_ARRAY -> new SchemaAndValue(Schema.BYTES_SCHEMA, record.toJson().getBytes(UTF_8));
      case STRING -> new SchemaAndValue(Schema.STRING_SCHEMA, record.toJson());
      case JSON, BINARY, OTHER -> {
        Struct struct = record.toStruct();
        yield new SchemaAndValue(struct.schema(), struct);
      }
    };
  }

  @Override
  public void close() {
    orphans.close();
  }

  private record Outcome(String key, Runnable openGate, Runnable then) implements Batch.Listener {
    @Override
    public void onSettled(int delivered, int skipped, int samples, long firstArrivalNanos) {
      openGate.run();
      then.run();
    }

    @Override
    public void onRefused(Draft refused, boolean startsGap) {}

    @Override
    public void reportRefusal(Draft refused, String reason) {
      LoggerFactory.getLogger(RunWriter.class)
          .warn("The record of run {} is lost. {}", key, reason);
    }

    @Override
    public void markGap(Headers headers, long gap) {}
  }
}
