package io.rdmaconnect.formats.binary;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.ColumnCodec;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.codec.Endian;
import java.util.Arrays;
import java.util.Optional;

/**
 * The frame of VILLASnode's infiniband node, in little-endian order.
 *
 * <pre>
 * 0          8         16            24
 * | sequence | seconds | nanoseconds | 8 bytes for each value ...
 * </pre>
 */
public final class VillasInfinibandCodec extends FramedCodec {
  static final int SECONDS = 8;
  static final int NANOS = 16;
  static final int HEADER_BYTES = 24;
  static final int VALUE_BYTES = 8;

  private long[] words = {};
  private final boolean hasBooleans;

  public VillasInfinibandCodec(FormatSettings settings) {
    super(settings);
    hasBooleans = signals.list().stream().anyMatch(each -> each.type() == SignalType.BOOLEAN);
  }

  @Override
  public boolean holdsSeveral() {
    return false;
  }

  @Override
  public Optional<ColumnCodec> columns() {
    return Optional.of(new VillasInfinibandColumns(signals));
  }

  @Override
  int headerBytes() {
    return 0;
  }

  @Override
  int frameBytes(byte[] bytes, int from) {
    requireSignals();
    return HEADER_BYTES + VALUE_BYTES * signals.size();
  }

  @Override
  void decodeSample(byte[] bytes, int from, int to, Sample into) {
    require(HEADER_BYTES, to - from);
    int valueBytes = to - from - HEADER_BYTES;
    if (valueBytes % VALUE_BYTES != 0) {
      throw new FormatException(
          "A frame is 24 bytes and 8 for each value, and this one has %d over. Check the format."
              .formatted(valueBytes % VALUE_BYTES));
    }
    int count = valueBytes / VALUE_BYTES;
    signals.checkCount(count);
    into.setSequence(Endian.LITTLE.getLong(bytes, from));
    into.setOrigin(
        Endian.LITTLE.getLong(bytes, from + SECONDS), Endian.LITTLE.getLong(bytes, from + NANOS));
    if (!hasBooleans && count <= Sample.MAX_VALUES) {
      makeRoom(count);
      for (int i = 0; i < words.length; i++) {
        words[i] = Bytes.getLong(bytes, from + HEADER_BYTES + VALUE_BYTES * i);
      }
      into.setBits(signals, words);
      return;
    }
    for (int i = 0; i < count; i++) {
      int at = from + HEADER_BYTES + VALUE_BYTES * i;
      SignalType type = signals.type(i);
      if (type == SignalType.BOOLEAN) {
        // The other seven bytes are whatever the sender's memory held.
        into.addBoolean(bytes[at] != 0);
      } else {
        into.add(type, Endian.LITTLE.getLong(bytes, at));
      }
    }
  }

  @Override
  protected void encodeSample(Sample sample, ByteSink out) {
    Endian.LITTLE.putLong(out, sample.sequence());
    Endian.LITTLE.putLong(out, sample.originSeconds());
    Endian.LITTLE.putLong(out, sample.originNanoOfSecond());
    makeRoom(sample.size());
    if (sample.hasTypesOf(signals)) {
      sample.copyBits(words, 0);
    } else {
      Arrays.setAll(words, i -> sample.bitsAs(signals.type(i), i));
    }
    int at = out.claim(VALUE_BYTES * words.length);
    for (int i = 0; i < words.length; i++) {
      Bytes.putLong(out.array(), at + VALUE_BYTES * i, words[i]);
    }
  }

  private void makeRoom(int values) {
    if (words.length != values) {
      words = new long[values];
    }
  }
}
