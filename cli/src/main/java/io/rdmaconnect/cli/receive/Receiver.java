package io.rdmaconnect.cli.receive;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.common.sequence.SequenceTracker;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.Resume;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Turns a link's records into lines, and acknowledges each only once its lines are written. */
final class Receiver implements InboundHandler {
  /** A sink sends each sample of a Kafka record as a message. This header counts those to come. */
  private static final String MORE_HEADER = "rdma.more";

  /** A sink that had to go on elsewhere gives the offset that was due in this header. */
  private static final String EXPECTED_OFFSET_HEADER = "rdma.expected.offset";

  /** Sees each sample that is written. */
  interface SampleListener {
    /** The sample is valid during the call. The sender is one object for each sender or key. */
    void sample(Object sender, Signals signals, Sample sample, long missingBefore);
  }

  private static final class Peer {
    final Run run;
    final OutputPosition written;
    long acknowledged;
    boolean ended;

    Peer(Run run, OutputPosition written) {
      this.run = run;
      this.written = written;
    }
  }

  private final Protocol protocol;
  private final PeerFormats formats;
  private final Output output;
  private final OutputPositions positions;

  // Each kind of warning has its own limit, so that a flood of one does not hide the others.
  private final RateLimitedLog rejections = new RateLimitedLog(this::warn);
  private final RateLimitedLog drops = new RateLimitedLog(this::warn);
  private final RateLimitedLog gaps = new RateLimitedLog(this::warn);
  private final RateLimitedLog jumps = new RateLimitedLog(this::warn);
  private final Consumer<String> say;
  private String latestWarning = "";

  private final SampleListener listener;
  private final long maxLines;
  private final GapCounter counter;
  final ReceiveMetrics metrics;
  private final IdentityHashMap<InboundStream, Peer> peers = new IdentityHashMap<>();
  private final SampleBatch samples = new SampleBatch();
  private final JsonLine line = new JsonLine();
  private Signals signals = Signals.UNDECLARED;

  Receiver(
      Protocol protocol,
      PeerFormats formats,
      Output output,
      OutputPositions positions,
      GapCounter counter,
      Consumer<String> say,
      SampleListener listener,
      long maxLines) {
    this.protocol = protocol;
    this.formats = formats;
    this.output = output;
    this.positions = positions;
    this.say = say;
    this.listener = listener;
    this.maxLines = maxLines;
    this.counter = counter;
    metrics = counter.metrics;
  }

  String latestWarning() {
    return latestWarning;
  }

  private void warn(String text) {
    latestWarning = text;
    say.accept(text);
  }

  /** How many more lines it will write. */
  long remainingLines() {
    return maxLines - metrics.lines;
  }

  /** Commits the output, and only then acknowledges its records to their senders. */
  void commit() {
    output.commit();
    peers.forEach(
        (stream, peer) -> {
          if (peer.written.next() > peer.acknowledged) {
            peer.acknowledged = peer.written.next();
            stream.acknowledge(new Receipt(peer.acknowledged, peer.written.rejections));
          }
        });
    peers.values().removeIf(peer -> peer.ended);
  }

  @Override
  public void onConnect(InboundStream stream) {
    var run = new Run(stream.name(), stream.run());
    // Positions carry over from one connection to the next only on a ring.
    var peer = new Peer(run, protocol == Protocol.RING ? positions.of(run) : new OutputPosition());
    long untold = peer.written.holesFrom(stream.oldestPosition());
    Rejections known =
        stream
            .receipt()
            .rejections()
            .plus(untold, "An earlier receive left them out. See its log.");
    peer.written.rejections = peer.written.rejections.orLater(known);
    peers.put(stream, peer);
    try {
      var _ = formats.of(stream.description());
    } catch (FormatException e) {
      rejections.warn(() -> "Refused " + stream.name() + ": " + e.getMessage());
      stream.refuse(String.valueOf(e.getMessage()));
      return;
    }
    // A sink takes the reported offsets as committed, so commit the output first.
    output.commit();
    List<PartitionPosition> partitions = new ArrayList<>(positions.partitionPositions());
    if (output.isRecording()) {
      partitions.add(PartitionPosition.ALL_FROM_START);
    }
    stream.resume(new Resume(peer.written.next(), partitions));
  }

  @Override
  public void onRecord(InboundStream stream, InboundRecord record) {
    if (remainingLines() == 0) {
      return;
    }
    Peer peer = peerOf(stream);
    line.clear().setKey(record.key()).setStream(stream.name());
    String topic = record.topic();
    if (topic != null) {
      line.setPosition(topic, record.partition(), record.offset());
      reportJump(record, topic);
    }
    samples.clear();
    try {
      PeerFormats.Layout layout = formats.of(stream.descriptionOf(record));
      SampleCodec codec = layout.codec();
      if (codec == null || record.valueLength() < 0) {
        line.setValue(record.value());
        write(stream, peer, record, 0);
        return;
      }
      signals = layout.signals();
      codec.decode(record.array(), record.valueOffset(), record.valueLength(), samples);
    } catch (FormatException e) {
      reject(describe(stream, record), e.getMessage());
      peer.written.rejections = peer.written.rejections.plus(1, String.valueOf(e.getMessage()));
    }
    for (int i = 0; i < samples.size() && remainingLines() > 0; i++) {
      line.setSample(samples.get(i));
      write(stream, peer, record, samples.size() - 1 - i);
    }
    if (samples.size() == 0) {
      peer.written.moveTo(record.position(), 0);
    }
  }

  @Override
  public void onDropped(InboundStream stream, long count, long nextPosition) {
    if (remainingLines() == 0) {
      return;
    }
    OutputPosition written = peerOf(stream).written;
    written.moveTo(nextPosition - 1, 0);
    written.rejections =
        written.rejections.plus(
            count, "The output of receive is too slow. Use -X overload=block there.");
    metrics.dropped += count;
    drops.warn(
        () ->
            "Dropped %d records from %s: the output is too slow, or on udp the socket's buffer was full. Raise -X rdma.buffer.bytes, or let a ring hold the sender back."
                .formatted(count, stream.name()));
  }

  @Override
  public void onRejected(InboundStream stream, String reason) {
    reject("a frame from " + stream.name(), reason);
  }

  @Override
  public void onReady(InboundStream stream) {
    output.commit();
    say.accept("The table is ready: the lines so far hold the newest value of every key.");
  }

  @Override
  public void onDisconnect(InboundStream stream, String reason) {
    counter.trackers.end(stream);
    peerOf(stream).ended = true;
  }

  /** Writes {@link #line}, unless the output already has it. */
  private void write(InboundStream stream, Peer peer, InboundRecord record, int moreInMessage) {
    String topic = line.topic();
    if (protocol != Protocol.RING) {
      output.append(line, null, 0);
      count(stream);
    } else if (peer.written.covers(record.position(), moreInMessage)) {
      metrics.alreadyWritten++;
    } else {
      if (topic == null) {
        output.append(line.setMore(moreInMessage), peer.run, record.position());
        count(stream);
      } else {
        writeKafkaLine(stream, topic, moreInMessage + numberIn(record, MORE_HEADER, 0));
      }
      peer.written.moveTo(record.position(), moreInMessage);
    }
  }

  private void writeKafkaLine(InboundStream stream, String topic, long more) {
    OutputPosition written = positions.of(topic, line.partition());
    line.setMore(more);
    boolean isBehind = output.isRecording() && written.covers(line.offset(), more);
    if (written.hasReached(line.offset(), more) && output.holds(line, isBehind)) {
      if (metrics.alreadyWritten++ == 0) {
        warn(
            "Leaving out records that the file holds, such as offset %d of %s-%d. To have them again, name another file."
                .formatted(line.offset(), topic, line.partition()));
      }
      return;
    }
    if (isBehind) {
      jumps.warn(
          () ->
              "%s-%d goes back to offset %d with records that the file does not hold, so they are written. Was the topic made anew?"
                  .formatted(topic, line.partition(), line.offset()));
    }
    output.append(line, null, 0);
    written.moveTo(line.offset(), more);
    count(stream);
  }

  private void count(InboundStream stream) {
    metrics.lines++;
    if (line.content() != JsonLine.Content.SAMPLE) {
      return;
    }
    Sample sample = line.sample();
    SequenceTracker sequences = counter.trackers.of(stream, line);
    long missing = counter.count(sequences, sample);
    if (missing > 0) {
      gaps.warn(
          () ->
              "Gap in %s: %d samples are missing before sequence %s."
                  .formatted(stream.name(), missing, Long.toUnsignedString(sample.sequence())));
    }
    listener.sample(sequences, signals, sample, missing);
  }

  private void reportJump(InboundRecord record, String topic) {
    long expected = numberIn(record, EXPECTED_OFFSET_HEADER, -1);
    if (expected < 0) {
      return;
    }
    metrics.jumps++;
    String cause =
        expected < record.offset()
            ? "Kafka has deleted the %d offsets between. Raise the topic's retention."
                .formatted(record.offset() - expected)
            : "The topic was made anew or cut short.";
    jumps.warn(
        () ->
            "%s-%d goes on at offset %d, not at %d. %s"
                .formatted(topic, record.partition(), record.offset(), expected, cause));
  }

  private void reject(String what, String reason) {
    metrics.rejected++;
    rejections.warn(() -> "Rejected " + what + ": " + reason);
  }

  private Peer peerOf(InboundStream stream) {
    return Objects.requireNonNull(peers.get(stream));
  }

  private static String describe(InboundStream stream, InboundRecord record) {
    return record.topic() == null
        ? "record " + record.position() + " from " + stream.name()
        : "offset " + record.offset() + " of " + record.topic() + "-" + record.partition();
  }

  private static long numberIn(InboundRecord record, String headerName, long otherwise) {
    for (Header header : record.headers()) {
      byte[] value = header.value();
      if (value != null && header.name().equals(headerName)) {
        String digits = new String(value, US_ASCII);
        return digits.matches("[0-9]{1,18}") ? Long.parseLong(digits) : otherwise;
      }
    }
    return otherwise;
  }
}
