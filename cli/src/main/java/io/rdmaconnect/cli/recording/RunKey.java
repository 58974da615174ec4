package io.rdmaconnect.cli.recording;

import io.rdmaconnect.connector.records.RecordNames;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** The stream and run that a record says it is of. The run is 0 if it has no such header. */
record RunKey(String stream, long run) {
  /** Reads it from records. Neighbours mostly have the same bytes, which are not decoded again. */
  static final class Reader {
    private final ValueReader values;
    private byte @Nullable [] lastKey;
    private byte @Nullable [] lastHeader;
    private RunKey last = new RunKey("", 0);

    Reader(ValueReader values) {
      this.values = values;
    }

    /** Null for what holds no sample: a tombstone, or a rejected message in the same topic. */
    @Nullable RunKey of(ConsumerRecord<byte[], byte[]> record) {
      if (record.value() == null
          || record.headers().lastHeader(RecordNames.REASON_HEADER) != null) {
        return null;
      }
      byte[] header = header(record, RecordNames.RUN_HEADER);
      if (!Arrays.equals(record.key(), lastKey) || !Arrays.equals(header, lastHeader)) {
        lastKey = record.key();
        lastHeader = header;
        last =
            new RunKey(
                values.text(record.topic(), lastKey), number(record, RecordNames.RUN_HEADER));
      }
      return last;
    }

    /** A header's number, or 0 if the record has none. */
    long number(ConsumerRecord<byte[], byte[]> record, String name) {
      String text = values.text(record.topic(), header(record, name));
      try {
        return text.isEmpty() ? 0 : Long.parseLong(text);
      } catch (NumberFormatException anotherWritersHeader) {
        return 0;
      }
    }

    private static byte @Nullable [] header(ConsumerRecord<byte[], byte[]> record, String name) {
      Header header = record.headers().lastHeader(name);
      return header == null ? null : header.value();
    }
  }
}
