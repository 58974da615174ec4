package io.rdmaconnect.connector.avro;

import io.rdmaconnect.connector.records.PackedSamples;
import io.rdmaconnect.formats.Signals;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Writes the source's arrays of samples straight from their numbers, without creating Structs. It
 * does so only under the Avro schema that was derived from theirs. Any other value goes to the
 * general writer, which gives the same bytes.
 */
final class PackedSamplesWriter implements AvroWriter.FieldWriter {
  /** A signal's field is a union of null and its type. */
  private static final int PRESENT = 1;

  private final Schema type;
  private final AvroWriter.FieldWriter general;
  private org.apache.kafka.connect.data.@Nullable Schema compared;
  private boolean same;
  private boolean floatArray;
  private ByteBuffer doubles = ByteBuffer.allocate(0);

  PackedSamplesWriter(Schema type, AvroWriter.FieldWriter general) {
    this.type = type;
    this.general = general;
  }

  @Override
  public void write(@Nullable Object value, Encoder out) throws IOException {
    if (!(value instanceof PackedSamples samples && samples.isPacked() && hasOurType(samples))) {
      general.write(value, out);
      return;
    }
    out.setItemCount(samples.size());
    for (PackedSamples.Reader sample = samples.reader(); sample.next(); ) {
      out.writeLong(sample.sequence());
      out.writeLong(sample.originNanos());
      out.writeLong(sample.receivedNanos());
      if (floatArray) {
        writeArray(sample, out);
      } else {
        writeFields(sample, samples.signals(), out);
      }
    }
    out.writeArrayEnd();
  }

  private boolean hasOurType(PackedSamples samples) {
    if (!samples.schema().equals(compared)) {
      compared = samples.schema();
      same =
          Arrays.stream(SchemaMapping.values())
              .anyMatch(mapping -> type.equals(AvroSchemas.of(samples.schema(), mapping)));
      floatArray = samples.signals().isFloatArray();
    }
    return same;
  }

  /** Copies the doubles' little-endian bits in bulk, as Avro's encoder would go byte by byte. */
  private void writeArray(PackedSamples.Reader sample, Encoder out) throws IOException {
    int count = sample.valueCount();
    if (doubles.capacity() < count * Double.BYTES) {
      doubles = ByteBuffer.allocate(count * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }
    for (int i = 0; i < count; i++) {
      doubles.putLong(i * Double.BYTES, sample.bits(i));
    }
    out.setItemCount(count);
    out.writeFixed(doubles.array(), 0, count * Double.BYTES);
    out.writeArrayEnd();
  }

  private static void writeFields(PackedSamples.Reader sample, Signals signals, Encoder out)
      throws IOException {
    for (int i = 0; i < signals.size(); i++) {
      long bits = sample.bits(i);
      out.writeIndex(PRESENT);
      switch (signals.type(i)) {
        case FLOAT -> out.writeDouble(Double.longBitsToDouble(bits));
        case INTEGER -> out.writeLong(bits);
        case BOOLEAN -> out.writeBoolean(bits != 0);
        case COMPLEX -> {
          out.writeDouble(Float.intBitsToFloat((int) bits));
          out.writeDouble(Float.intBitsToFloat((int) (bits >> Integer.SIZE)));
        }
      }
    }
  }
}
