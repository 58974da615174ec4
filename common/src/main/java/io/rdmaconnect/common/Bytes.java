package io.rdmaconnect.common;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Locale;

/** Little-endian numbers in byte arrays, and sizes in bytes. */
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

  /** A size for a message, such as "512 KiB" or "1.5 MiB". */
  public static String describe(long bytes) {
    return bytes < 1 << 20
        ? Math.ceilDiv(bytes, 1024) + " KiB"
        : String.format(Locale.ROOT, "%.1f MiB", bytes / 1048576.0).replace(".0 ", " ");
  }

  /** Rounds up to a multiple of eight. */
  public static int align(int length) {
    return (length + 7) & ~7;
  }
}
