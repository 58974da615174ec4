package io.rdmaconnect.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing buffer that encoders append to, and that the caller clears and uses again. */
public final class ByteSink {
  private byte[] bytes = new byte[256];
  private int size;

  /** The bytes so far, from index 0 to {@link #size}. The next append may replace the array. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public ByteSink clear() {
    size = 0;
    return this;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  /** Appends room for the caller to fill, and returns where it starts in {@link #array}. */
  public int claim(int length) {
    int start = size;
    int end = Math.addExact(start, length);
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, bytes.length + (bytes.length >> 1)));
    }
    size = end;
    return start;
  }

  public ByteSink put(int oneByte) {
    int at = claim(1);
    bytes[at] = (byte) oneByte;
    return this;
  }

  public ByteSink put(byte[] source) {
    return put(source, 0, source.length);
  }

  public ByteSink put(byte[] source, int offset, int length) {
    int at = claim(length);
    System.arraycopy(source, offset, bytes, at, length);
    return this;
  }

  public ByteSink putAscii(String text) {
    int at = claim(text.length());
    for (int i = 0; i < text.length(); i++) {
      bytes[at + i] = (byte) text.charAt(i);
    }
    return this;
  }

  public ByteSink putDecimal(long value) {
    return putAscii(Long.toString(value));
  }
}
