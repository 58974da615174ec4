package io.rdmaconnect.formats;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * {@code avro}: records in Avro's binary encoding, under a schema made from the signals. A message
 * is records back to back, and a file is a container that carries the schema.
 */
final class AvroCodec extends SampleCodec {
  private static final int MAX_VARINT_BYTES = 10;

  private final Schema schema;
  private final AvroRecordReader records;
  private final boolean floatArray = signals.isFloatArray();
  private final ByteSink block = new ByteSink();
  private @Nullable BinaryDecoder decoder;

  AvroCodec(FormatSettings settings) {
    super(settings);
    schema = schemaOf(signals);
    records = new AvroRecordReader(schema, signals);
  }

  private static Schema schemaOf(Signals signals) {
    SchemaBuilder.FieldAssembler<Schema> fields =
        SchemaBuilder.record("io.rdmaconnect.link.Sample")
            .fields()
            .requiredLong("sequence")
            .requiredLong("origin_ns");
    if (signals.isFloatArray()) {
      return fields.name("values").type().array().items().doubleType().noDefault().endRecord();
    }
    Schema complex =
        SchemaBuilder.record("io.rdmaconnect.link.Complex")
            .fields()
            .requiredFloat("real")
            .requiredFloat("imag")
            .endRecord();
    List<String> names = AvroNames.forFields(signals.list().stream().map(Signal::name).toList());
    for (int i = 0; i < names.size(); i++) {
      Signal signal = signals.list().get(i);
      SchemaBuilder.FieldBuilder<Schema> field = fields.name(names.get(i));
      if (!names.get(i).equals(signal.name())) {
        field.prop(AvroNames.ORIGINAL_NAME, signal.name());
      }
      if (!signal.unit().isEmpty()) {
        field.prop(AvroNames.UNIT, signal.unit());
      }
      Schema type =
          switch (signal.type()) {
            case FLOAT -> Schema.create(Schema.Type.DOUBLE);
            case INTEGER -> Schema.create(Schema.Type.LONG);
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case COMPLEX -> complex;
          };
      field.type(type).noDefault();
    }
    return fields.endRecord();
  }

  @Override
  void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, from, to - from, decoder);
    decoder = in;
    try {
      while (!in.isEnd()) {
        records.read(in, into.add());
      }
    } catch (IOException | AvroRuntimeException fault) {
      throw new FormatException(
          "It is not whole Avro records of the schema that signals gives. Make the sender's schema match.");
    }
  }

  @Override
  void encodeSample(Sample sample, ByteSink out) {
    putLong(sample.sequence(), out);
    putLong(sample.originNanos(), out);
    if (floatArray && sample.size() > 0) {
      putLong(sample.size(), out);
    }
    for (int i = 0; i < sample.size(); i++) {
      switch (signals.type(i)) {
        // Two 32-bit floats lie as Avro wants them.
        case FLOAT, COMPLEX -> Endian.LITTLE.putLong(out, sample.bitsAs(signals.type(i), i));
        case INTEGER -> putLong(sample.getInteger(i), out);
        case BOOLEAN -> out.put(sample.getBoolean(i) ? 1 : 0);
      }
    }
    if (floatArray) {
      putLong(0, out);
    }
  }

  static void putLong(long value, ByteSink out) {
    int at = out.claim(MAX_VARINT_BYTES);
    out.truncate(at + BinaryData.encodeLong(value, out.array(), at));
  }

  @Override
  SampleReader openFile(InputStream in) {
    return new AvroContainer(in, signals);
  }

  @Override
  void beginFile(@Nullable Sample first, ByteSink out) {
    AvroContainer.writeHeader(schema, out);
  }

  @Override
  void sealBlock(int start, int samples, ByteSink out) {
    block.clear().put(out.array(), start, out.size() - start);
    out.truncate(start);
    AvroContainer.writeBlock(samples, block, out);
  }
}
