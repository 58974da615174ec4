package io.rdmaconnect.formats.avro;

import io.rdmaconnect.formats.AvroNames;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.Endian;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * {@code avro}: records in Avro's binary encoding, under a schema made from the signals. A message
 * is records back to back, and a file is a container that carries the schema.
 */
public final class AvroCodec extends SampleCodec {
  private static final int MAX_VARINT_BYTES = 10;

  /** The container's sync marker. It is fixed, so that the same samples give the same file. */
  private static final byte[] SYNC = HexFormat.of().parseHex("9c3e71d4a85b026fe1c7385db0649af2");

  private final Schema schema;
  private final AvroRecordReader records;
  private final boolean floatArray = signals.isFloatArray();
  private final ByteSink block = new ByteSink();
  private @Nullable BinaryDecoder decoder;

  public AvroCodec(FormatSettings settings) {
    super(settings);
    schema = schemaOf(signals);
    records = new AvroRecordReader(signals);
    records.setSchema(schema);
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
  protected void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, from, to - from, decoder);
    decoder = in;
    try {
      while (!in.isEnd()) {
        records.read(into.add(), in);
      }
    } catch (IOException | AvroRuntimeException fault) {
      throw new FormatException(
          "It is not whole Avro records of the schema that signals gives. Make the sender's schema match.");
    }
  }

  @Override
  protected void encodeSample(Sample sample, ByteSink out) {
    putLong(sample.sequence(), out);
    putLong(sample.originNanos(), out);
    if (floatArray && sample.size() > 0) {
      putLong(sample.size(), out);
    }
    for (int i = 0; i < sample.size(); i++) {
      switch (signals.type(i)) {
        // The bits of a complex are two floats, as Avro lays out its record.
        case FLOAT, COMPLEX -> Endian.LITTLE.putLong(out, sample.bitsAs(signals.type(i), i));
        case INTEGER -> putLong(sample.getInteger(i), out);
        case BOOLEAN -> out.put(sample.getBoolean(i) ? 1 : 0);
      }
    }
    if (floatArray) {
      putLong(0, out);
    }
  }

  private static void putLong(long value, ByteSink out) {
    int at = out.claim(MAX_VARINT_BYTES);
    out.truncate(at + BinaryData.encodeLong(value, out.array(), at));
  }

  @Override
  protected SampleReader openFile(InputStream in) {
    return new AvroContainer(in, signals);
  }

  @Override
  protected void beginFile(@Nullable Sample first, ByteSink out) {
    var header = new ByteArrayOutputStream();
    try (var file = new DataFileWriter<>(new GenericDatumWriter<>())) {
      file.create(schema, header, SYNC);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    out.put(header.toByteArray());
  }

  @Override
  protected void sealBlock(int start, int samples, ByteSink out) {
    block.clear().put(out.array(), start, out.size() - start);
    out.truncate(start);
    putLong(samples, out);
    putLong(block.size(), out);
    out.put(block.array(), 0, block.size()).put(SYNC);
  }
}
