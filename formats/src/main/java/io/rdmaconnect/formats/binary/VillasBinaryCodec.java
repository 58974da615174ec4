package io.rdmaconnect.formats.binary;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.codec.Endian;
import io.rdmaconnect.formats.codec.Limits;

/**
 * {@code villas.binary} in big-endian order, and {@code villas.web} in little-endian.
 *
 * <pre>
 * 0      1        2       4          8         12            16
 * | 0x20 | source | count | sequence | seconds | nanoseconds | 4 bytes for each value ...
 * </pre>
 */
public final class VillasBinaryCodec extends FramedCodec {
  private static final int HEADER_BYTES = 16;
  private static final int VERSION_2_DATA = 0x20;
  private static final int RESERVED_BITS = 0x03;

  private final Endian endian;
  private final int sourceIndex;
  private final boolean validateSource;

  private VillasBinaryCodec(FormatSettings settings, Endian endian) {
    super(settings);
    Limits.refuseTypes(settings, SignalType.BOOLEAN, SignalType.COMPLEX);
    this.endian = endian;
    this.sourceIndex = settings.number(FormatKey.SOURCE_INDEX);
    this.validateSource = settings.flag(FormatKey.VALIDATE_SOURCE_INDEX);
  }

  public static SampleCodec bigEndian(FormatSettings settings) {
    return new VillasBinaryCodec(settings, Endian.BIG);
  }

  public static SampleCodec littleEndian(FormatSettings settings) {
    return new VillasBinaryCodec(settings, Endian.LITTLE);
  }

  @Override
  public int sequenceBits() {
    return Integer.SIZE;
  }

  @Override
  int headerBytes() {
    return HEADER_BYTES;
  }

  @Override
  int frameBytes(byte[] bytes, int from) {
    if ((bytes[from] & ~RESERVED_BITS) != VERSION_2_DATA) {
      throw new FormatException(
          "The first byte is 0x%02x, not 0x20 (version 2, data). Check the sender's format."
              .formatted(bytes[from]));
    }
    return HEADER_BYTES + Integer.BYTES * Short.toUnsignedInt(endian.getShort(bytes, from + 2));
  }

  @Override
  void decodeSample(byte[] bytes, int from, int to, Sample into) {
    int source = Byte.toUnsignedInt(bytes[from + 1]);
    if (validateSource && source != sourceIndex) {
      throw new FormatException(
          "The source index is %d, and format.source_index is %d. Make them the same."
              .formatted(source, sourceIndex));
    }
    into.setSequence(Integer.toUnsignedLong(endian.getInt(bytes, from + 4)));
    into.setOrigin(
        Integer.toUnsignedLong(endian.getInt(bytes, from + 8)), endian.getInt(bytes, from + 12));
    for (int at = from + HEADER_BYTES; at < to; at += Integer.BYTES) {
      int bits = endian.getInt(bytes, at);
      if (signals.type(into.size()) == SignalType.INTEGER) {
        into.addInteger(bits);
      } else {
        into.addFloat(Float.intBitsToFloat(bits));
      }
    }
  }

  @Override
  protected void encodeSample(Sample sample, ByteSink out) {
    out.put(VERSION_2_DATA).put(sourceIndex);
    endian.putShort(out, sample.size());
    endian.putInt(out, (int) sample.sequence());
    endian.putInt(out, Limits.seconds32(sample));
    endian.putInt(out, sample.originNanoOfSecond());
    for (int i = 0; i < sample.size(); i++) {
      if (signals.type(i) == SignalType.INTEGER) {
        endian.putInt(out, (int) Limits.integer(sample, i, Integer.SIZE));
      } else {
        endian.putInt(out, Float.floatToRawIntBits(Sample.toFloat32(i, sample.getFloat(i))));
      }
    }
  }
}
