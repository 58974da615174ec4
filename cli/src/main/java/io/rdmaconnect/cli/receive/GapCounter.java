package io.rdmaconnect.cli.receive;

import io.rdmaconnect.common.sequence.SequenceTracker;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.transport.Protocol;
import org.jspecify.annotations.Nullable;

/** Counts gaps, repeats and restarts over the whole output, with the lines that it held before. */
final class GapCounter {
  final ReceiveMetrics metrics = new ReceiveMetrics();
  final SequenceTrackers trackers;
  private final boolean isNumbered;

  GapCounter(Protocol protocol, FormatSettings format) {
    int sequenceBits = format.hasCodec() ? format.newCodec().sequenceBits() : 0;
    trackers = new SequenceTrackers(sequenceBits);
    // A table keeps only each key's newest value, so skipped samples are not a gap.
    isNumbered = protocol != Protocol.TABLE && sequenceBits > 0;
  }

  /** Returns how many samples are missing before this one. */
  long count(SequenceTracker sequences, Sample sample) {
    return isNumbered && sample.hasSequence()
        ? metrics.count(sequences.advance(sample.sequence()))
        : 0;
  }

  void countEarlier(JsonLine line, @Nullable Run run) {
    if (line.content() == JsonLine.Content.SAMPLE) {
      count(trackers.ofEarlier(line, run), line.sample());
    }
  }
}
