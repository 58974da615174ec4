package io.rdmaconnect.connector.records;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Gives the values that a record's writer wrote. Connect puts a schema's default in place of a
 * null, and a peer would take that for a setpoint.
 */
public final class WrittenValues {
  private static final int LARGEST_SHARED_NUMBER = 128;

  private WrittenValues() {}

  /** A field of a Struct or a map, or null if it is null or missing. */
  static @Nullable Object field(Object structOrMap, String name) {
    if (structOrMap instanceof Struct struct) {
      Field field = struct.schema().field(name);
      return field == null ? null : field(struct, field);
    }
    return ((Map<?, ?>) structOrMap).get(name);
  }

  static @Nullable Object field(Struct struct, Field field) {
    if (field.schema().defaultValue() == null) {
      return struct.get(field);
    }
    Object value = struct.getWithoutDefault(field.name());
    return standsForNull(field.schema(), value) ? null : value;
  }

  /**
   * Whether a converter or transform put this value in place of a null. It then hands over the
   * schema's own object, where a value that it has read is a new one.
   */
  @SuppressWarnings("ReferenceEquality")
  public static boolean standsForNull(@Nullable Schema schema, @Nullable Object value) {
    return schema != null && value != null && value == schema.defaultValue() && !isShared(value);
  }

  /** Whether Java may use one object for all such values, so that its origin cannot be told. */
  public static boolean isShared(Object value) {
    return switch (value) {
      case Boolean _ -> true;
      case Double _, Float _ -> false;
      case BigDecimal decimal when decimal.scale() != 0 -> decimal.signum() == 0;
      case Number whole -> Math.abs(whole.doubleValue()) <= LARGEST_SHARED_NUMBER;
      case String text -> text.isEmpty();
      case Collection<?> items -> items.isEmpty();
      case Map<?, ?> entries -> entries.isEmpty();
      default -> false;
    };
  }
}
