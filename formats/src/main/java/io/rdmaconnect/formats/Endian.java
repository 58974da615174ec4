package io.rdmaconnect.formats;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes integers in a byte array, in one byte order. */
enum Endian {
  LITTLE,
  BIG;

  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private static VarHandle view(Class<?> type) {
    return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.LITTLE_ENDIAN);
  }

  short getShort(byte[] bytes, int at) {
    short value = (short) SHORTS.get(bytes, at);
    return this == LITTLE ? value : Short.reverseBytes(value);
  }

  int getInt(byte[] bytes, int at) {
    int value = (int) INTS.get(bytes, at);
    return this == LITTLE ? value : Integer.reverseBytes(value);
  }

  long getLong(byte[] bytes, int at) {
    long value = (long) LONGS.get(bytes, at);
    return this == LITTLE ? value : Long.reverseBytes(value);
  }

  void putShort(ByteSink out, int value) {
    int at = out.claim(Short.BYTES);
    SHORTS.set(out.array(), at, this == LITTLE ? (short) value : Short.reverseBytes((short) value));
  }

  void putInt(ByteSink out, int value) {
    int at = out.claim(Integer.BYTES);
    INTS.set(out.array(), at, this == LITTLE ? value : Integer.reverseBytes(value));
  }

  void putLong(ByteSink out, long value) {
    int at = out.claim(Long.BYTES);
    LONGS.set(out.array(), at, this == LITTLE ? value : Long.reverseBytes(value));
  }
}
