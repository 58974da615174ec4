package io.rdmaconnect.formats.binary;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.codec.Endian;
import io.rdmaconnect.formats.codec.Limits;

/**
 * {@code raw} and {@code gtnet}: places of one width, with no framing.
 *
 * <pre>
 * | sequence | seconds | nanoseconds | a place for each value, two for a complex ...
 * '------- only with fake -----------'
 * </pre>
 */
public final class RawCodec extends FramedCodec {
  private static final int FAKE_PLACES = 3;

  private final Endian endian;
  private final int bits;
  private final int width;
  private final boolean fake;
  private final boolean vectorized;
  private final int headerPlaces;
  private final int declaredPlaces;

  private RawCodec(FormatSettings settings, Endian usual) {
    super(settings);
    endian =
        settings
            .text(FormatKey.ENDIANESS)
            .map(word -> word.equals("big") ? Endian.BIG : Endian.LITTLE)
            .orElse(usual);
    bits = settings.number(FormatKey.BITS);
    width = bits / Byte.SIZE;
    fake = settings.flag(FormatKey.FAKE);
    vectorized = settings.flag(FormatKey.VECTORIZED);
    if (vectorized && !fake) {
      throw new FormatException(
          "The samples of one message need sequence numbers of their own. Set format.fake at both ends, or remove format.vectorized.");
    }
    headerPlaces = fake ? FAKE_PLACES : 0;
    declaredPlaces =
        signals.list().stream()
            .mapToInt(signal -> signal.type() == SignalType.COMPLEX ? 2 : 1)
            .sum();
    if (bits < Float.SIZE
        && (!signals.isDeclared() || signals.list().stream().anyMatch(RawCodec::holdsFloats))) {
      throw new FormatException(
          "Floats need 32 or 64 bits, and format.bits is %d. Raise it, or list only integers and booleans in signals."
              .formatted(bits));
    }
  }

  private static boolean holdsFloats(Signal signal) {
    return signal.type() == SignalType.FLOAT || signal.type() == SignalType.COMPLEX;
  }

  public static SampleCodec raw(FormatSettings settings) {
    return new RawCodec(settings, Endian.LITTLE);
  }

  public static SampleCodec gtnet(FormatSettings settings) {
    return new RawCodec(settings, Endian.BIG);
  }

  @Override
  public boolean holdsSeveral() {
    return vectorized;
  }

  @Override
  public int sequenceBits() {
    return fake ? bits : 0;
  }

  @Override
  int headerBytes() {
    return 0;
  }

  @Override
  int frameBytes(byte[] bytes, int from) {
    requireSignals();
    return (headerPlaces + declaredPlaces) * width;
  }

  @Override
  void decodeSample(byte[] bytes, int from, int to, Sample into) {
    checkLength(bytes, from, to);
    if (fake) {
      into.setSequence(unsigned(get(bytes, from)));
      into.setOrigin(unsigned(get(bytes, from + width)), unsigned(get(bytes, from + 2 * width)));
    }
    for (int at = from + headerPlaces * width; at < to; at += width) {
      switch (signals.type(into.size())) {
        case FLOAT -> into.addFloat(getFloat(bytes, at));
        case INTEGER -> into.addInteger(get(bytes, at));
        case BOOLEAN -> into.addBoolean(get(bytes, at) != 0);
        case COMPLEX -> {
          into.addComplex(getFloat(bytes, at), getFloat(bytes, at + width));
          at += width;
        }
      }
    }
  }

  private void checkLength(byte[] bytes, int from, int to) {
    int length = to - from;
    if (signals.isDeclared() && length != frameBytes(bytes, from)) {
      throw new FormatException(
          "The %d signals make a sample of %d bytes. Make signals, format.bits and format.fake match the sender's.%s"
              .formatted(
                  signals.size(),
                  frameBytes(bytes, from),
                  length > 0 && length % frameBytes(bytes, from) == 0
                      ? " If it sends several samples in a message, see format.vectorized."
                      : ""));
    }
    require(Math.max(1, headerPlaces) * width, length);
    if (length % width != 0) {
      throw new FormatException(
          "That is not a whole number of %d-bit values. Make format.bits match the sender's."
              .formatted(bits));
    }
  }

  @Override
  protected void encodeSample(Sample sample, ByteSink out) {
    if (fake) {
      if (unsigned(sample.originSeconds()) != sample.originSeconds()
          || unsigned(sample.originNanoOfSecond()) != sample.originNanoOfSecond()) {
        throw new FormatException(
            "Its time, %d ns, does not fit unsigned %d-bit seconds and nanoseconds. Raise format.bits."
                .formatted(sample.originNanos(), bits));
      }
      put(sample.sequence(), out);
      put(sample.originSeconds(), out);
      put(sample.originNanoOfSecond(), out);
    } else if (sample.size() == 0) {
      throw new FormatException("It has no values, so nothing would be written. Set format.fake.");
    }
    for (int i = 0; i < sample.size(); i++) {
      switch (signals.type(i)) {
        case FLOAT -> putFloat(i, sample.getFloat(i), out);
        case INTEGER, BOOLEAN -> put(Limits.integer(sample, i, bits), out);
        case COMPLEX -> {
          putFloat(i, sample.getReal(i), out);
          putFloat(i, sample.getImaginary(i), out);
        }
      }
    }
  }

  private long unsigned(long value) {
    return value & (-1L >>> (Long.SIZE - bits));
  }

  private long get(byte[] bytes, int at) {
    return switch (bits) {
      case Byte.SIZE -> bytes[at];
      case Short.SIZE -> endian.getShort(bytes, at);
      case Integer.SIZE -> endian.getInt(bytes, at);
      default -> endian.getLong(bytes, at);
    };
  }

  private double getFloat(byte[] bytes, int at) {
    long value = get(bytes, at);
    return bits == Float.SIZE ? Float.intBitsToFloat((int) value) : Double.longBitsToDouble(value);
  }

  private void put(long value, ByteSink out) {
    switch (bits) {
      case Byte.SIZE -> out.put((int) value);
      case Short.SIZE -> endian.putShort(out, (int) value);
      case Integer.SIZE -> endian.putInt(out, (int) value);
      default -> endian.putLong(out, value);
    }
  }

  private void putFloat(int index, double value, ByteSink out) {
    if (bits == Float.SIZE) {
      endian.putInt(out, Float.floatToRawIntBits(Sample.toFloat32(index, value)));
    } else {
      endian.putLong(out, Double.doubleToRawLongBits(value));
    }
  }
}
