package io.rdmaconnect.formats.avro;

import io.rdmaconnect.common.AvroTimestamps;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.AvroNames;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.ValueOrder;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Reads Avro records as samples: flat ones, whose fields are numbers, and may be optional. */
final class AvroRecordReader implements DatumReader<Sample> {
  private interface Step {
    void read(Decoder in, Sample into) throws IOException;
  }

  private static final String ORIGIN = "origin_ns";
  private static final List<String> OWN_FIELDS = List.of("sequence", ORIGIN, "received_ns");
  private static final int MAX_DECIMAL_BYTES = 128;

  private final Signals signals;
  private final List<Step> steps = new ArrayList<>();
  private final ValueOrder order;
  private final Map<String, String> units = new HashMap<>();
  private List<String> valueNames = List.of();

  AvroRecordReader(Signals signals) {
    this.signals = signals;
    order = new ValueOrder(signals);
  }

  @Override
  public void setSchema(Schema record) {
    if (record.getType() != Schema.Type.RECORD || record.getFields().isEmpty()) {
      throw new FormatException(
          "The schema is not a record with fields. Write one record for each sample.");
    }
    List<String> names = new ArrayList<>();
    String origin = originField(record);
    for (Schema.Field field : record.getFields()) {
      String name = nameOf(field);
      steps.add(optional(field.schema(), name, type -> fieldStep(type, name, origin, names)));
      units.put(name, Objects.requireNonNullElse(field.getProp(AvroNames.UNIT), ""));
    }
    order.learn(names);
    valueNames = names;
  }

  private static String nameOf(Schema.Field field) {
    return Objects.requireNonNullElse(field.getProp(AvroNames.ORIGINAL_NAME), field.name());
  }

  /** With no origin_ns, a record's only timestamp is its time, unless it is one of the signals. */
  private String originField(Schema record) {
    List<Schema.Field> others =
        record.getFields().stream().filter(field -> !OWN_FIELDS.contains(nameOf(field))).toList();
    List<String> times =
        others.stream()
            .filter(field -> branchesOf(field).stream().anyMatch(type -> unitOf(type) != null))
            .map(AvroRecordReader::nameOf)
            .filter(name -> signals.list().stream().map(Signal::name).noneMatch(name::equals))
            .toList();
    boolean hasArray =
        others.stream()
            .flatMap(field -> branchesOf(field).stream())
            .anyMatch(type -> type.getType() == Schema.Type.ARRAY);
    boolean allAreSignals = !hasArray && others.size() == Math.max(1, signals.size());
    return record.getField(ORIGIN) == null && times.size() == 1 && !allAreSignals
        ? times.getFirst()
        : ORIGIN;
  }

  private static List<Schema> branchesOf(Schema.Field field) {
    return field.schema().isUnion() ? field.schema().getTypes() : List.of(field.schema());
  }

  private static @Nullable TimeUnit unitOf(Schema type) {
    return type.getType() == Schema.Type.LONG
        ? AvroTimestamps.unitOf(type.getProp(AvroTimestamps.LOGICAL_TYPE))
        : null;
  }

  /** The schema's signals, with the types of this sample. Undeclared if it has an array. */
  Signals signalsOf(Sample sample) {
    Signals names =
        order.ordered(
            Signals.ofFile(
                valueNames.stream()
                    .map(name -> new Signal(name, SignalType.FLOAT, units.getOrDefault(name, "")))
                    .toList()));
    return names.size() != sample.size()
        ? Signals.UNDECLARED
        : Signals.ofFile(
            IntStream.range(0, names.size())
                .mapToObj(
                    i -> new Signal(names.name(i), sample.type(i), names.list().get(i).unit()))
                .toList());
  }

  @Override
  public Sample read(Sample into, Decoder in) throws IOException {
    for (int i = 0; i < steps.size(); i++) {
      steps.get(i).read(in, into);
    }
    order.apply(into);
    return into;
  }

  private static Step optional(Schema schema, String name, Function<Schema, Step> plain) {
    if (!schema.isUnion()) {
      return plain.apply(schema);
    }
    if (schema.getTypes().size() != 2 || !schema.isNullable()) {
      throw unsupported(schema, name);
    }
    int branch = schema.getTypes().getFirst().getType() == Schema.Type.NULL ? 1 : 0;
    Step present = plain.apply(schema.getTypes().get(branch));
    return (in, into) -> {
      if (in.readIndex() != branch) {
        throw new FormatException(
            SafeText.quote(name) + " is null, which a sample cannot hold. Give it a value.");
      }
      present.read(in, into);
    };
  }

  private Step fieldStep(Schema type, String name, String origin, List<String> valueNames) {
    boolean whole = type.getType() == Schema.Type.LONG || type.getType() == Schema.Type.INT;
    if (whole && name.equals("sequence")) {
      return (in, into) -> into.setSequence(in.readLong());
    } else if (whole && name.equals(origin)) {
      return originStep(unitOf(type), name);
    } else if (whole && name.equals("received_ns")) {
      return (in, into) -> in.readLong();
    } else if (type.getType() == Schema.Type.ARRAY) {
      return arrayStep(optional(type.getElementType(), name, item -> valueStep(item, name)));
    }
    valueNames.add(name);
    return valueStep(type, name);
  }

  private static Step originStep(@Nullable TimeUnit unit, String name) {
    if (unit == null) {
      return (in, into) -> into.setOriginNanos(in.readLong());
    }
    return (in, into) -> {
      try {
        into.setOriginNanos(AvroTimestamps.convert(in.readLong(), unit, TimeUnit.NANOSECONDS));
      } catch (ArithmeticException overflow) {
        throw new FormatException(
            SafeText.quote(name)
                + " is not a time between the years 1678 and 2262. Check the unit in its schema.");
      }
    };
  }

  private static Step arrayStep(Step item) {
    return (in, into) -> {
      // Not readArrayStart: its checks of the count throw other exceptions. A sample bounds it.
      for (long count; (count = in.readLong()) != 0; ) {
        if (count < 0) {
          in.readLong();
        }
        for (long left = count; left != 0; left -= Long.signum(count)) {
          item.read(in, into);
        }
      }
    };
  }

  private Step valueStep(Schema type, String name) {
    if (type.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return (in, into) -> addDecimal(readDecimal(type, decimal.getScale(), name, in), name, into);
    }
    return switch (type.getType()) {
      case DOUBLE -> (in, into) -> into.addFloat(in.readDouble());
      case FLOAT -> (in, into) -> into.addFloat(in.readFloat());
      case LONG, INT -> (in, into) -> into.addInteger(in.readLong());
      case BOOLEAN -> (in, into) -> into.addBoolean(in.readBoolean());
      case RECORD -> complexStep(type, name);
      default -> throw unsupported(type, name);
    };
  }

  private static BigDecimal readDecimal(Schema type, int scale, String name, Decoder in)
      throws IOException {
    long length = type.getType() == Schema.Type.FIXED ? type.getFixedSize() : in.readLong();
    if (length < 1 || length > MAX_DECIMAL_BYTES) {
      throw new FormatException(
          "The decimal %s has %d bytes, and may have 1 to %d. Write it as a double."
              .formatted(SafeText.quote(name), length, MAX_DECIMAL_BYTES));
    }
    byte[] digits = new byte[(int) length];
    in.readFixed(digits);
    return new BigDecimal(new BigInteger(digits), scale);
  }

  /** Its size is bounded, so a float always holds it to the nearest. */
  private void addDecimal(BigDecimal value, String name, Sample into) {
    SignalType wanted = signals.type(order.signalAt(into.size()));
    boolean whole =
        signals.isDeclared()
            ? wanted == SignalType.INTEGER || wanted == SignalType.BOOLEAN
            : value.scale() == 0;
    if (!whole) {
      into.addFloat(value.doubleValue());
      return;
    }
    try {
      into.addInteger(value.longValueExact());
    } catch (ArithmeticException inexact) {
      throw new FormatException(
          "%s is %s, which an integer of 64 bits cannot hold. Make it a float in signals."
              .formatted(SafeText.quote(name), SafeText.quote(value.toString())));
    }
  }

  private static Step complexStep(Schema type, String name) {
    String shape =
        type.getFields().stream()
            .map(field -> field.name() + ":" + field.schema().getName())
            .collect(Collectors.joining(","));
    return switch (shape) {
      case "real:float,imag:float" -> (in, into) -> into.addComplex(in.readFloat(), in.readFloat());
      case "real:double,imag:double" ->
          (in, into) -> into.addComplex(in.readDouble(), in.readDouble());
      default -> throw unsupported(type, name);
    };
  }

  private static FormatException unsupported(Schema type, String name) {
    return new FormatException(
        "The field %s is of the type %s. A sample holds only numbers, booleans and records of real and imag."
            .formatted(SafeText.quote(name), type.getType().getName()));
  }
}
