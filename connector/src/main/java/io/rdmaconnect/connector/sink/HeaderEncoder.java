package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.transport.Header;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Turns records' headers into the link's. Most records have the same ones as the record before,
 * such as {@code rdma.run}, and then share one list that the link need not encode again.
 */
final class HeaderEncoder {
  private static final Set<String> SINKS_OWN =
      Set.of(RecordNames.MORE_HEADER, RecordNames.EXPECTED_OFFSET_HEADER);

  private final ConverterWarnings warnings;
  private List<Header> last = List.of();
  private boolean lastIsShared;

  HeaderEncoder(ConverterWarnings warnings) {
    this.warnings = warnings;
  }

  /** The record's headers, except those that only the sink may set. */
  List<Header> of(SinkRecord record) {
    if (!repeatsLast(record)) {
      last = convert(record);
      lastIsShared = false;
    } else if (!lastIsShared) {
      last = Header.shared(last);
      lastIsShared = true;
    }
    return last;
  }

  private boolean repeatsLast(SinkRecord record) {
    if (record.headers().size() != last.size()) {
      return false;
    }
    int index = 0;
    for (var header : record.headers()) {
      Header before = last.get(index++);
      if (!header.key().equals(before.name())
          || !Arrays.equals(
              RecordEncoder.bytesOf(header.schema(), header.value()), before.value())) {
        return false;
      }
    }
    return true;
  }

  private List<Header> convert(SinkRecord record) {
    List<Header> headers = new ArrayList<>(record.headers().size());
    for (var header : record.headers()) {
      if (!SINKS_OWN.contains(header.key())) {
        warnings.checkHeader(header);
        headers.add(
            new Header(header.key(), RecordEncoder.bytesOf(header.schema(), header.value())));
      }
    }
    return headers;
  }
}
