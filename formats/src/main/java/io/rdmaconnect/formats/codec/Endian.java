package io.rdmaconnect.formats.codec;

import io.rdmaconnect.formats.ByteSink;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes integers in a byte array, in one byte order. */
public enum Endian {
  LITTLE,
  BIG;

  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private static VarHandle view(Class<?> type) {
    return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.LITTLE_ENDIAN);
  }

  public short getShort(byte[] bytes, int at) {
    short value = (short) SHORTS.get(bytes, at);
    return this == LITTLE ? value : Short.reverseBytes(value);
  }

  public int getInt(byte[] bytes, int at) {
    int value = (int) INTS.get(bytes, at);
    return this == LITTLE ? value : Integer.reverseBytes(value);
  }

  public long getLong(byte[] bytes, int at) {
    long value = (long) LONGS.get(bytes, at);
    return this == LITTLE ? value : Long.reverseBytes(value);
  }

  public void putShort(ByteSink out, int value) {
    int at = out.claim(Short.BYTES);
    SHORTS.set(out.array(), at, this == LITTLE ? (short) value : Short.reverseBytes((short) value));
  }

  public void putInt(ByteSink out, int value) {
    int at = out.claim(Integer.BYTES);
    INTS.set(out.array(), at, this == LITTLE ? value : Integer.reverseBytes(value));
  }

  public void putLong(ByteSink out, long value) {
    int at = out.claim(Long.BYTES);
    LONGS.set(out.array(), at, this == LITTLE ? value : Long.reverseBytes(value));
  }
}
