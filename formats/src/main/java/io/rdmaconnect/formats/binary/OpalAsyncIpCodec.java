package io.rdmaconnect.formats.binary;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.codec.Endian;
import io.rdmaconnect.formats.codec.Limits;

/**
 * OPAL-RT's AsyncIP packet, in little-endian order.
 *
 * <pre>
 * 0           2          6                 8
 * | device id | sequence | bytes of values | a 64-bit float for each value ...
 * </pre>
 */
public final class OpalAsyncIpCodec extends FramedCodec {
  private static final int HEADER_BYTES = 8;
  private static final int MAX_VALUES = Short.MAX_VALUE / Double.BYTES;

  private final int deviceId;

  public OpalAsyncIpCodec(FormatSettings settings) {
    super(settings);
    Limits.refuseTypes(settings, SignalType.COMPLEX);
    deviceId = settings.number(FormatKey.DEV_ID);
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
    int length = Endian.LITTLE.getShort(bytes, from + 6);
    if (length < 0 || length % Double.BYTES != 0) {
      throw new FormatException(
          "The values' length is %d bytes, which is not 8 for each. Check the sender's format."
              .formatted(length));
    }
    return HEADER_BYTES + length;
  }

  @Override
  void decodeSample(byte[] bytes, int from, int to, Sample into) {
    into.setSequence(Integer.toUnsignedLong(Endian.LITTLE.getInt(bytes, from + 2)));
    for (int at = from + HEADER_BYTES; at < to; at += Double.BYTES) {
      into.add(SignalType.FLOAT, Endian.LITTLE.getLong(bytes, at));
    }
  }

  @Override
  protected void encodeSample(Sample sample, ByteSink out) {
    if (sample.size() > MAX_VALUES) {
      throw new FormatException(
          "It has %d values, and a packet holds %d. Use another format."
              .formatted(sample.size(), MAX_VALUES));
    }
    Endian.LITTLE.putShort(out, deviceId);
    Endian.LITTLE.putInt(out, (int) sample.sequence());
    Endian.LITTLE.putShort(out, sample.size() * Double.BYTES);
    for (int i = 0; i < sample.size(); i++) {
      Endian.LITTLE.putLong(out, sample.bitsAs(SignalType.FLOAT, i));
    }
  }
}
