package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.connector.source.offsets.RefusedSamples;
import io.rdmaconnect.connector.source.offsets.Run;
import io.rdmaconnect.connector.source.offsets.RunCounts;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Tally;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows one connection's part of a run, and has its start and its end put on record. */
final class RunReport {
  private final RunWriter writer;
  private final InboundStream connection;
  private final SourcePartitionState partition;
  private final Protocol protocol;
  private final String signals;
  private final Run run;
  private Tally tally = Tally.NONE;

  /** Those of the run that was opened last. */
  private RefusedSamples refused;

  /** Makes the record of the run's start. It is null until this connection has opened the run. */
  private @Nullable Supplier<RunRecord> opening;

  /** Whether that record names the source's own topic, which a transform may have replaced. */
  private boolean namesOwnTopic;

  RunReport(
      RunWriter writer,
      InboundStream connection,
      SourcePartitionState partition,
      Run run,
      Protocol protocol,
      String signals) {
    this.writer = writer;
    this.connection = connection;
    this.partition = partition;
    this.run = run;
    this.protocol = protocol;
    this.signals = signals;
    refused = run.refused();
    run.keepCounts();
    connection.requestTallies();
  }

  /**
   * Opens the run, if need be, before a sample is counted. Its gap makes up for a stored offset
   * that lags, which would leave an earlier verdict standing.
   */
  void beforeSample(long step, long originNanos, long arrivalNanos) {
    if (opening == null && !tally.isLast()) {
      open(run.id(), run.counts().startedBy(arrivalNanos).withGap(Math.max(step, 0)), originNanos);
    }
  }

  /** Opens the run, if need be, before a message that is not kept is counted. */
  void beforeLoss(long arrivalNanos) {
    if (opening == null && !tally.isLast()) {
      open(run.id(), run.counts().startedBy(arrivalNanos), null);
    }
  }

  /** Does what is due at the end of each poll, once the connection has resumed. */
  void endPoll() {
    if (tally.isLast()) {
      return;
    }
    if (opening == null) {
      if (run.counts().hasStarted()) {
        open(run.id(), run.counts(), null);
      }
    } else if (namesOwnTopic && !isInOwnTopic()) {
      namesOwnTopic = false;
      writer.writeWhenSettled(keyOf(run.id()), opening, () -> {});
    }
  }

  private boolean isInOwnTopic() {
    return run.sender.topicOr(partition.topic).equals(partition.topic);
  }

  /** The counts are those from before this connection, so the record claims no sample too many. */
  private void open(long id, RunCounts counts, @Nullable Long firstOriginNanos) {
    RefusedSamples ofThisRun = run.refused();
    refused = ofThisRun;
    opening =
        () ->
            record(
                id,
                ofThisRun
                    .settle(counts)
                    .progress(Tally.NONE, 0, null)
                    .orFirstOrigin(firstOriginNanos));
    namesOwnTopic = isInOwnTopic();
    writer.open(keyOf(id), opening);
  }

  private String keyOf(long id) {
    return RunRecord.keyOf(partition.name, id);
  }

  /**
   * On {@code send}: the run with these counts is over, as the sender's has another id from here.
   */
  void endEarlierRun(long id, RunCounts counts) {
    end(id, counts, 0, () -> {});
    opening = null;
  }

  void onTally(Tally newest) {
    if (!tally.isLast()) {
      tally = newest;
      if (newest.isLast()) {
        end(
            run.id(),
            run.counts(),
            Math.max(0, newest.records() - run.nextPosition()),
            connection::confirmEnd);
      }
    }
  }

  void onDisconnect() {
    if (!tally.isLast()) {
      end(run.id(), run.counts(), 0, () -> {});
    }
  }

  private void end(long id, RunCounts counts, long unsent, Runnable then) {
    if (opening == null && !counts.hasStarted() && unsent == 0 && tally.dropped() == 0) {
      // A peer that only connects, as doctor does, has no run.
      then.run();
      return;
    }
    RunCounts started = counts.startedBy(RunWriter.nowNanos());
    if (opening == null) {
      open(id, started, null);
    }
    // Once a record has followed the dropped samples, its gap counts them.
    Tally told =
        tally.records() >= run.nextPosition()
            ? tally
            : new Tally(tally.isLast(), tally.records(), tally.dropped(), 0);
    RefusedSamples ofThisRun = refused;
    writer.writeWhenSettled(
        keyOf(id),
        () -> record(id, ofThisRun.settle(started).progress(told, unsent, RunWriter.nowNanos())),
        then);
  }

  private RunRecord record(long id, RunRecord.Progress progress) {
    Description said = Objects.requireNonNullElse(connection.description(), Description.NONE);
    var identity =
        new RunRecord.Identity(
            partition.name,
            id,
            said.runName(),
            said.tags(),
            signals,
            said.rateHz(),
            protocol == Protocol.RING ? "ring" : "send");
    return new RunRecord(identity, run.sender.place(partition.topic), progress);
  }
}
