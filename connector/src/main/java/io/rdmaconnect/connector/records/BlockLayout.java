package io.rdmaconnect.connector.records;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.Signals;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Which fields of a block are read, by the same rules as those of a single sample.
 *
 * @param columns the fields' names, in the order of a sample's values
 * @param signals what to encode the samples with
 */
record BlockLayout(List<String> columns, Signals signals) {
  static BlockLayout of(Schema schema, Signals declared) {
    List<Field> fields =
        schema.fields().stream().filter(it -> !BlockValues.isOwnField(it.name())).toList();
    List<String> names = fields.stream().map(Field::name).toList();
    if (declared.isNamed()) {
      return byName(Set.copyOf(names), declared);
    }
    if (declared.isDeclared()) {
      return new BlockLayout(names, declared);
    }
    List<Signal> own = fields.stream().map(BlockLayout::signalOf).toList();
    // Unnamed floats stay undeclared, as they do when they come as a sample's values.
    return new BlockLayout(names, Signals.ofFile(own).isFloatArray() ? declared : Signals.of(own));
  }

  static BlockLayout of(Map<?, ?> block, Signals declared) {
    List<String> names =
        block.keySet().stream()
            .map(String::valueOf)
            .filter(name -> !BlockValues.isOwnField(name))
            .toList();
    return declared.isNamed()
        ? byName(Set.copyOf(names), declared)
        : new BlockLayout(SampleValues.inOrder(names), declared);
  }

  /** The arrays of unnamed signals go by place, so that a sink can give them names. */
  private static BlockLayout byName(Set<String> names, Signals declared) {
    List<String> wanted = declared.list().stream().map(Signal::name).toList();
    List<String> numbered =
        IntStream.range(0, names.size()).mapToObj(Signals.UNDECLARED::name).toList();
    boolean byPlace = names.containsAll(numbered) && wanted.stream().noneMatch(names::contains);
    return new BlockLayout(byPlace ? numbered : wanted, declared);
  }

  private static Signal signalOf(Field field) {
    if (field.schema().type() != Schema.Type.ARRAY) {
      throw notAnArray(field.name(), "of type " + field.schema().type().getName());
    }
    return StructLayout.signalOf(field, field.schema().valueSchema());
  }

  static DataException notAnArray(String name, @Nullable String kind) {
    return new DataException(
        "The block's %s is %s. Give it an array with a value for each sample, or list the fields to send in signals."
            .formatted(SafeText.quote(name), kind == null ? "null or missing" : kind));
  }
}
