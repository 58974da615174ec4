package io.rdmaconnect.cli.send;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.OutboundRecord;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Encodes samples and values in the link's format. Every call reuses the same record. */
final class RecordEncoder {
  private final FormatSettings format;
  private final SampleCodec codec;
  private final boolean takesBytes;
  private final byte @Nullable [] defaultKey;
  private final boolean stampsWallClock;
  private final ByteSink message = new ByteSink();
  private final OutboundRecord record = new OutboundRecord();

  /** With the format bytes, a sample goes as a frame of the default format. */
  RecordEncoder(FormatSettings format, byte @Nullable [] defaultKey, boolean stampsWallClock) {
    this.format = format;
    this.takesBytes = !format.hasCodec();
    this.codec =
        (takesBytes ? FormatSettings.of(Formats.DEFAULT, format.signals().toString()) : format)
            .newCodec();
    this.defaultKey = defaultKey;
    this.stampsWallClock = stampsWallClock;
  }

  /** With no list of signals, all go as floats, under the names that their file gives. */
  Description describe(Supplier<Signals> ofFile) {
    // In Avro the names are part of the layout, which has none without a list.
    if (takesBytes || format.signals().isDeclared() || format.format().equals("avro")) {
      return describeAs(format.signals().toString());
    }
    Signals named = ofFile.get();
    Signals floats =
        Signals.ofFile(
            named.list().stream()
                .map(each -> new Signal(each.name(), SignalType.FLOAT, each.unit()))
                .toList());
    return describeAs(floats.toString()).withNamesOnly();
  }

  Description describeFloats(int count) {
    return describeAs(format.signals().isDeclared() ? format.signals().toString() : count + "f");
  }

  private Description describeAs(String signals) {
    return takesBytes
        ? Description.NONE
        : Description.of(format.format(), format.options(), signals);
  }

  OutboundRecord ofSample(Sample sample, byte @Nullable [] key) {
    if (stampsWallClock) {
      Instant now = Instant.now();
      sample.setOriginNanos(now.getEpochSecond() * 1_000_000_000L + now.getNano());
    }
    codec.encode(sample, message.clear());
    return record
        .key(key == null ? defaultKey : key)
        .value(message.array(), 0, message.size())
        .timestampNanos(sample.hasOrigin() ? sample.originNanos() : OutboundRecord.NO_TIMESTAMP);
  }

  /** A null value is a tombstone, in any format. */
  OutboundRecord ofBytes(byte @Nullable [] value, byte @Nullable [] key) {
    if (value != null && !takesBytes) {
      throw new FormatException("It holds bytes and no sample. Send it with --format bytes.");
    }
    return record
        .key(key == null ? defaultKey : key)
        .value(value)
        .timestampNanos(OutboundRecord.NO_TIMESTAMP);
  }
}
