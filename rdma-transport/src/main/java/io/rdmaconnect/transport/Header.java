package io.rdmaconnect.transport;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record's header. The array is shared, not copied. */
@SuppressWarnings("ArrayRecordComponent")
public record Header(String name, byte @Nullable [] value) {
  /**
   * An unchangeable copy of the list, for many records to share: a link adds it to each with one
   * copy. The values are read now.
   *
   * @throws RecordRefusedException if a record cannot hold these headers
   */
  public static List<Header> shared(List<Header> headers) {
    return TransportProvider.INSTANCE.encode(headers);
  }
}
