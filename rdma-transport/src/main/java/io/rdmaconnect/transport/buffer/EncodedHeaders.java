package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.Header;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** Headers together with their bytes in a record. See {@link Header#shared}. */
public final class EncodedHeaders extends AbstractList<Header> implements RandomAccess {
  final byte[] bytes;
  private final Header[] headers;

  public EncodedHeaders(List<Header> given) {
    headers = given.stream().map(EncodedHeaders::copyOf).toArray(Header[]::new);
    bytes = new byte[Math.toIntExact(RecordLayout.headersBytes(given))];
    RecordLayout.putHeaders(given, bytes, 0);
  }

  private static Header copyOf(Header header) {
    byte[] value = header.value();
    return new Header(header.name(), value == null ? null : value.clone());
  }

  @Override
  public Header get(int index) {
    return headers[index];
  }

  @Override
  public int size() {
    return headers.length;
  }
}
