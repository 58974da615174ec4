package io.rdmaconnect.connector.records;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.Signals;
import java.util.AbstractList;
import java.util.RandomAccess;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** Makes a Struct of each sample, all with one schema, since converters cache by schema. */
public final class SampleStructs {
  private static final int FIRST_SIGNAL = 3;

  final Signals signals;
  private final boolean floatArray;
  private final Schema schema;
  private final Schema arraySchema;
  private final Field[] fields;

  public SampleStructs(Signals signals) {
    this.signals = signals;
    floatArray = signals.isFloatArray();
    SchemaBuilder struct =
        SchemaBuilder.struct()
            .name("io.rdmaconnect.Sample")
            .field(RecordNames.SEQUENCE, Schema.INT64_SCHEMA)
            .field(RecordNames.ORIGIN_NS, Schema.INT64_SCHEMA)
            .field(RecordNames.RECEIVED_NS, Schema.INT64_SCHEMA);
    if (floatArray) {
      struct.field(RecordNames.VALUES, SchemaBuilder.array(Schema.FLOAT64_SCHEMA).build());
    } else {
      signals
          .list()
          .forEach(signal -> struct.field(signal.name(), fieldOf(signal, typeOf(signal))));
    }
    schema = struct.build();
    arraySchema = SchemaBuilder.array(schema).build();
    fields = schema.fields().toArray(Field[]::new);
  }

  static SchemaBuilder typeOf(Signal signal) {
    return switch (signal.type()) {
      case FLOAT -> SchemaBuilder.float64();
      case INTEGER -> SchemaBuilder.int64();
      case BOOLEAN -> SchemaBuilder.bool();
      case COMPLEX ->
          SchemaBuilder.struct()
              .name("io.rdmaconnect.Complex")
              .field(RecordNames.REAL, Schema.FLOAT64_SCHEMA)
              .field(RecordNames.IMAGINARY, Schema.FLOAT64_SCHEMA);
    };
  }

  /** The field is optional, so that a schema with one more signal can still read older records. */
  static Schema fieldOf(Signal signal, SchemaBuilder field) {
    if (!signal.unit().isEmpty()) {
      field.parameter(RecordNames.UNIT_PARAMETER, signal.unit());
    }
    return field.optional().build();
  }

  public Schema schema() {
    return schema;
  }

  /** The schema of a record with several samples. */
  public Schema arraySchema() {
    return arraySchema;
  }

  /** The Struct of a sample that conforms to the signals. */
  public Struct of(Sample sample, long receivedNanos) {
    Struct struct =
        new Struct(schema)
            .put(fields[0], sample.sequence())
            .put(fields[1], sample.originNanos())
            .put(fields[2], receivedNanos);
    if (floatArray) {
      // Fill the list after the put, which would box every element to check its type.
      var values = new Doubles();
      struct.put(fields[FIRST_SIGNAL], values);
      values.fill(sample);
    } else {
      for (int i = 0; i < sample.size(); i++) {
        Field field = fields[FIRST_SIGNAL + i];
        struct.put(field, valueOf(sample, i, field.schema()));
      }
    }
    return struct;
  }

  private Object valueOf(Sample sample, int index, Schema fieldSchema) {
    return switch (signals.type(index)) {
      case FLOAT -> Double.valueOf(sample.getFloat(index));
      case INTEGER -> Long.valueOf(sample.getInteger(index));
      case BOOLEAN -> Boolean.valueOf(sample.getBoolean(index));
      case COMPLEX ->
          new Struct(fieldSchema)
              .put(RecordNames.REAL, (double) sample.getReal(index))
              .put(RecordNames.IMAGINARY, (double) sample.getImaginary(index));
    };
  }

  /** A list that stays unboxed, since the record is kept until Kafka confirms it. */
  private static final class Doubles extends AbstractList<Double> implements RandomAccess {
    private static final double[] NONE = {};

    private double[] values = NONE;

    void fill(Sample sample) {
      values = new double[sample.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = sample.getFloat(i);
      }
    }

    @Override
    public Double get(int index) {
      return values[index];
    }

    @Override
    public int size() {
      return values.length;
    }
  }
}
