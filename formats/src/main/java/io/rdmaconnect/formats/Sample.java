package io.rdmaconnect.formats;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a simulation: a sequence number, a time and typed values. It is made to be refilled,
 * so that a stream of samples allocates nothing.
 *
 * <p>A getter converts a value of another type if that changes nothing, such as 2 to 2.0 or 1 to
 * true, and else throws {@link FormatException}.
 */
public final class Sample {
  public static final int MAX_VALUES = 65_535;

  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final SignalType[] TYPES = SignalType.values();

  private long sequence;
  private long originNanos;
  private boolean hasSequence;
  private boolean hasOrigin;
  private int size;
  private byte[] types = new byte[8];
  private long[] bits = new long[8];

  /** Forgets the sequence, the time and the values. */
  public Sample clear() {
    sequence = 0;
    originNanos = 0;
    hasSequence = false;
    hasOrigin = false;
    size = 0;
    return this;
  }

  /** Forgets the values alone. */
  public void clearValues() {
    size = 0;
  }

  /** The sender's count, an unsigned number. It is 0 if the format carries none. */
  public long sequence() {
    return sequence;
  }

  public boolean hasSequence() {
    return hasSequence;
  }

  public Sample setSequence(long sequence) {
    this.sequence = sequence;
    hasSequence = true;
    return this;
  }

  /** The sender's time, in nanoseconds since 1970. It is 0 if the format carries none. */
  public long originNanos() {
    return originNanos;
  }

  public boolean hasOrigin() {
    return hasOrigin;
  }

  public Sample setOriginNanos(long originNanos) {
    this.originNanos = originNanos;
    hasOrigin = true;
    return this;
  }

  public long originSeconds() {
    return Math.floorDiv(originNanos, NANOS_PER_SECOND);
  }

  public int originNanoOfSecond() {
    return (int) Math.floorMod(originNanos, NANOS_PER_SECOND);
  }

  public void setOrigin(long seconds, long nanos) {
    // The sum may wrap; it is right exactly if it splits into the same two parts again.
    setOriginNanos(seconds * NANOS_PER_SECOND + nanos);
    if (originSeconds() != seconds || originNanoOfSecond() != nanos) {
      throw new FormatException(
          ("%d s and %d ns is not a time between the years 1678 and 2262 with less than a second of"
                  + " nanoseconds. Check that the sender uses the same format.")
              .formatted(seconds, nanos));
    }
  }

  /** The number of values. */
  public int size() {
    return size;
  }

  public SignalType type(int index) {
    return TYPES[types[Objects.checkIndex(index, size)]];
  }

  public Sample addFloat(double value) {
    return add(SignalType.FLOAT, Double.doubleToRawLongBits(value));
  }

  public Sample addInteger(long value) {
    return add(SignalType.INTEGER, value);
  }

  public Sample addBoolean(boolean value) {
    return add(SignalType.BOOLEAN, value ? 1 : 0);
  }

  /** Rounds each part to a 32-bit float, and refuses a finite part that is too large for one. */
  public Sample addComplex(double real, double imaginary) {
    long low = Integer.toUnsignedLong(Float.floatToRawIntBits(toFloat32(size, real)));
    long high = Float.floatToRawIntBits(toFloat32(size, imaginary));
    return add(SignalType.COMPLEX, high << 32 | low);
  }

  /** Rounds the value for this index, and refuses a finite one that is too large. */
  public static float toFloat32(int index, double value) {
    float rounded = (float) value;
    if (Float.isInfinite(rounded) && Double.isFinite(value)) {
      throw new FormatException(
          ("Value %d is %s, which is too large for a 32-bit float. Scale it, or carry it as a float"
                  + " in a 64-bit format.")
              .formatted(index, value));
    }
    return rounded;
  }

  /** Adds a value as its 64 bits. A complex has its real part in the low half. */
  public Sample add(SignalType type, long valueBits) {
    if (size == bits.length) {
      grow();
    }
    types[size] = codeOf(type);
    bits[size++] = valueBits;
    return this;
  }

  @SuppressWarnings("EnumOrdinal") // A byte for each type spares the collector's write barrier.
  static byte codeOf(SignalType type) {
    return (byte) type.ordinal();
  }

  /**
   * Replaces the values with these, given as {@link #add} takes them. Each has its signal's type,
   * which with undeclared signals is float.
   *
   * @throws FormatException if the count differs from the signals'
   */
  public Sample setBits(Signals signals, long[] source) {
    int count = source.length;
    signals.checkCount(count);
    while (bits.length < count) {
      size = bits.length;
      grow();
    }
    if (signals.isDeclared()) {
      System.arraycopy(signals.typeCodes, 0, types, 0, count);
    } else {
      Arrays.fill(types, 0, count, codeOf(SignalType.FLOAT));
    }
    System.arraycopy(source, 0, bits, 0, count);
    size = count;
    return this;
  }

  /** Whether each value has its signal's type, and there are as many as the signals list. */
  public boolean hasTypesOf(Signals signals) {
    if (signals.isDeclared()) {
      return Arrays.equals(types, 0, size, signals.typeCodes, 0, signals.size());
    }
    for (int i = 0; i < size; i++) {
      if (types[i] != codeOf(SignalType.FLOAT)) {
        return false;
      }
    }
    return true;
  }

  /** Copies out each value's 64 bits, as {@link #add} takes them. */
  public void copyBits(long[] target, int at) {
    System.arraycopy(bits, 0, target, at, size);
  }

  private void grow() {
    if (size == MAX_VALUES) {
      throw SignalSyntax.tooMany();
    }
    int capacity = Math.min(2 * size, MAX_VALUES);
    types = Arrays.copyOf(types, capacity);
    bits = Arrays.copyOf(bits, capacity);
  }

  public double getFloat(int index) {
    return Double.longBitsToDouble(bitsAs(SignalType.FLOAT, index));
  }

  public long getInteger(int index) {
    return bitsAs(SignalType.INTEGER, index);
  }

  public boolean getBoolean(int index) {
    return bitsAs(SignalType.BOOLEAN, index) != 0;
  }

  public float getReal(int index) {
    return Float.intBitsToFloat((int) bitsAs(SignalType.COMPLEX, index));
  }

  public float getImaginary(int index) {
    return Float.intBitsToFloat((int) (bitsAs(SignalType.COMPLEX, index) >> 32));
  }

  /** The 64 bits of a value as this type, as {@link #add} takes them. */
  public long bitsAs(SignalType wanted, int index) {
    return type(index) == wanted ? bits[index] : convert(wanted, index);
  }

  private long convert(SignalType wanted, int index) {
    SignalType type = type(index);
    long raw = bits[index];
    if (type != SignalType.COMPLEX) {
      double real = type == SignalType.FLOAT ? Double.longBitsToDouble(raw) : (double) raw;
      long whole = type == SignalType.FLOAT ? (long) real : raw;
      boolean bothExact = (double) whole == real && (long) real == whole && real != 0x1p63;
      if (wanted == SignalType.COMPLEX) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits(toFloat32(index, real)));
      } else if (bothExact && wanted == SignalType.FLOAT) {
        return Double.doubleToRawLongBits(real);
      } else if (bothExact && (wanted == SignalType.INTEGER || whole == 0 || whole == 1)) {
        return whole;
      }
    }
    throw new FormatException(
        "Value %d is the %s %s, which the type %s cannot hold. Give its own type in signals."
            .formatted(index, type.word(), text(index), wanted.word()));
  }

  /**
   * Gives each value the type of its signal; with undeclared signals, that is float.
   *
   * @throws FormatException if the count differs, or a value would change
   */
  public Sample conformTo(Signals signals) {
    if (hasTypesOf(signals)) {
      return this;
    }
    signals.checkCount(size);
    int count = size;
    for (int i = 0; i < count; i++) {
      SignalType wanted = signals.type(i);
      if (type(i) != wanted) {
        long converted = convert(wanted, i);
        size = i;
        add(wanted, converted);
        size = count;
      }
    }
    return this;
  }

  /** Makes this sample the same as another. */
  public Sample copyFrom(Sample other) {
    sequence = other.sequence;
    originNanos = other.originNanos;
    hasSequence = other.hasSequence;
    hasOrigin = other.hasOrigin;
    if (bits.length < other.size) {
      types = new byte[other.size];
      bits = new long[other.size];
    }
    size = other.size;
    System.arraycopy(other.types, 0, types, 0, size);
    System.arraycopy(other.bits, 0, bits, 0, size);
    return this;
  }

  private String text(int index) {
    return switch (type(index)) {
      case FLOAT -> Double.toString(getFloat(index));
      case INTEGER -> Long.toString(getInteger(index));
      case BOOLEAN -> Boolean.toString(getBoolean(index));
      case COMPLEX -> "(" + getReal(index) + ", " + getImaginary(index) + ")";
    };
  }

  /** Equal samples have the same sequence, time, types and bits; -0.0 is not 0.0. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Sample that
        && sequence == that.sequence
        && originNanos == that.originNanos
        && Arrays.equals(types, 0, size, that.types, 0, that.size)
        && Arrays.equals(bits, 0, size, that.bits, 0, that.size);
  }

  @Override
  public int hashCode() {
    return Objects.hash(sequence, originNanos, size);
  }

  @Override
  public String toString() {
    List<String> values = IntStream.range(0, size).mapToObj(this::text).toList();
    return "#" + Long.toUnsignedString(sequence) + " at " + originNanos + " ns " + values;
  }
}
