package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.sequence.SequenceTracker;
import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.connector.source.offsets.Run;
import io.rdmaconnect.connector.source.offsets.Sender;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;

/** Makes the headers that place a record in its run: the run itself, gaps and repeats. */
final class RunHeaders {
  static final int NO_INDEX = -1;

  private final KeyHeaderFactory factory;
  private final Run run;
  private final StreamRejections rejections;
  private final PeerMetadata metadata;
  private @Nullable Header runHeader;
  private long runHeaderValue;

  RunHeaders(
      KeyHeaderFactory factory, Run run, StreamRejections rejections, PeerMetadata metadata) {
    this.factory = factory;
    this.run = run;
    this.rejections = rejections;
    this.metadata = metadata;
  }

  /**
   * Each record needs its own collection of headers, since a transform may change it in place.
   *
   * @param step that of the record's first sample, as {@link SequenceTracker} defines it
   * @param index that sample's place in its message, or {@link #NO_INDEX}
   */
  ConnectHeaders of(long step, int index) {
    var headers = new ConnectHeaders();
    if (runHeader == null || runHeaderValue != run.headerValue()) {
      runHeaderValue = run.headerValue();
      factory.add(headers, RecordNames.RUN_HEADER, runHeaderValue);
      runHeader = headers.lastWithName(RecordNames.RUN_HEADER);
    } else {
      headers.add(runHeader);
    }
    if (index != NO_INDEX) {
      factory.add(headers, RecordNames.INDEX_HEADER, (long) index);
    }
    if (step == SequenceTracker.REPEAT) {
      factory.add(headers, RecordNames.REPEAT_HEADER, true);
    } else if (step > 0) {
      factory.add(headers, RecordNames.GAP_HEADER, step);
      if (run.takeGapEstimated()) {
        factory.add(headers, RecordNames.GAP_ESTIMATED_HEADER, true);
      }
    }
    metadata.addHeaders(headers);
    return headers;
  }

  /** A record's gap. It takes in the samples that Kafka refused and that no record has marked. */
  long settleGap(ConnectHeaders headers, long step) {
    Sender.Unmarked refused = run.sender.takeUnmarked();
    if (refused == null) {
      return Math.max(step, 0);
    }
    long gap = Math.max(step, 0) + refused.samples();
    rejections.markGap(headers, gap);
    if (refused.liesEarlier()) {
      factory.add(headers, RecordNames.GAP_EARLIER_HEADER, true);
    }
    return gap;
  }
}
