package io.rdmaconnect.formats.codec;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.formats.ByteSink;

/** Reads and writes integers in a byte array, in one byte order. */
public enum Endian {
  LITTLE,
  BIG;

  public short getShort(byte[] bytes, int at) {
    short value = (short) Bytes.getUnsignedShort(bytes, at);
    return this == LITTLE ? value : Short.reverseBytes(value);
  }

  public int getInt(byte[] bytes, int at) {
    int value = Bytes.getInt(bytes, at);
    return this == LITTLE ? value : Integer.reverseBytes(value);
  }

  public long getLong(byte[] bytes, int at) {
    long value = Bytes.getLong(bytes, at);
    return this == LITTLE ? value : Long.reverseBytes(value);
  }

  public void putShort(ByteSink out, int value) {
    int at = out.claim(Short.BYTES);
    Bytes.putShort(out.array(), at, this == LITTLE ? value : Short.reverseBytes((short) value));
  }

  public void putInt(ByteSink out, int value) {
    int at = out.claim(Integer.BYTES);
    Bytes.putInt(out.array(), at, this == LITTLE ? value : Integer.reverseBytes(value));
  }

  public void putLong(ByteSink out, long value) {
    int at = out.claim(Long.BYTES);
    Bytes.putLong(out.array(), at, this == LITTLE ? value : Long.reverseBytes(value));
  }
}
