package io.rdmaconnect.formats.avro;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.AvroNames;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.ValueOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;

/** Reads Avro records as samples: flat ones, whose fields are numbers, and may be optional. */
final class AvroRecordReader implements DatumReader<Sample> {
  private interface Step {
    void read(Decoder in, Sample into) throws IOException;
  }

  private final List<Step> steps = new ArrayList<>();
  private final ValueOrder order;
  private final Map<String, String> units = new HashMap<>();
  private List<String> valueNames = List.of();

  AvroRecordReader(Signals signals) {
    order = new ValueOrder(signals);
  }

  @Override
  public void setSchema(Schema record) {
    if (record.getType() != Schema.Type.RECORD || record.getFields().isEmpty()) {
      throw new FormatException(
          "The schema is not a record with fields. Write one record for each sample.");
    }
    List<String> names = new ArrayList<>();
    for (Schema.Field field : record.getFields()) {
      String name =
          Objects.requireNonNullElse(field.getProp(AvroNames.ORIGINAL_NAME), field.name());
      steps.add(optional(field.schema(), name, type -> fieldStep(type, name, names)));
    }
    order.learn(names);
    for (Schema.Field field : record.getFields()) {
      String name =
          Objects.requireNonNullElse(field.getProp(AvroNames.ORIGINAL_NAME), field.name());
      units.put(name, Objects.requireNonNullElse(field.getProp(AvroNames.UNIT), ""));
    }
    valueNames = names;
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

  private static Step fieldStep(Schema type, String name, List<String> valueNames) {
    boolean whole = type.getType() == Schema.Type.LONG || type.getType() == Schema.Type.INT;
    if (whole && name.equals("sequence")) {
      return (in, into) -> into.setSequence(in.readLong());
    } else if (whole && name.equals("origin_ns")) {
      return (in, into) -> into.setOriginNanos(in.readLong());
    } else if (whole && name.equals("received_ns")) {
      return (in, into) -> in.readLong();
    } else if (type.getType() == Schema.Type.ARRAY) {
      return arrayStep(optional(type.getElementType(), name, item -> valueStep(item, name)));
    }
    valueNames.add(name);
    return valueStep(type, name);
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

  private static Step valueStep(Schema type, String name) {
    return switch (type.getType()) {
      case DOUBLE -> (in, into) -> into.addFloat(in.readDouble());
      case FLOAT -> (in, into) -> into.addFloat(in.readFloat());
      case LONG, INT -> (in, into) -> into.addInteger(in.readLong());
      case BOOLEAN -> (in, into) -> into.addBoolean(in.readBoolean());
      case RECORD -> complexStep(type, name);
      default -> throw unsupported(type, name);
    };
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
