package io.rdmaconnect.transport.buffer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian numbers in byte arrays. */
public final class Bytes {
  private static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  public static int getUnsignedShort(byte[] bytes, int index) {
    return Short.toUnsignedInt((short) SHORTS.get(bytes, index));
  }

  public static int getInt(byte[] bytes, int index) {
    return (int) INTS.get(bytes, index);
  }

  public static long getLong(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  public static void putShort(byte[] bytes, int index, int value) {
    SHORTS.set(bytes, index, (short) value);
  }

  public static void putInt(byte[] bytes, int index, int value) {
    INTS.set(bytes, index, value);
  }

  public static void putLong(byte[] bytes, int index, long value) {
    LONGS.set(bytes, index, value);
  }

  /** Rounds up to a multiple of eight. */
  public static int align(int length) {
    return (length + 7) & ~7;
  }
}
