package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.transport.Header;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The header that tells a peer how many messages of a record are still to come. */
final class MoreHeaders {
  /** Nearly every message of a block has one, so the usual ones are encoded only once. */
  private static final AtomicReferenceArray<List<Header>> ENCODED =
      new AtomicReferenceArray<>(4096);

  private MoreHeaders() {}

  static List<Header> of(int more) {
    if (more >= ENCODED.length()) {
      return make(more);
    }
    List<Header> known = ENCODED.get(more);
    if (known == null) {
      known = Header.shared(make(more));
      ENCODED.set(more, known);
    }
    return known;
  }

  private static List<Header> make(int more) {
    byte[] digits = Integer.toString(more).getBytes(StandardCharsets.US_ASCII);
    return List.of(new Header(RecordNames.MORE_HEADER, digits));
  }
}
