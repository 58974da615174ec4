package io.rdmaconnect.connector.records;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SignalType;
import java.math.BigDecimal;
import java.util.Date;
import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Turns one of Connect's values into one of a sample's. */
final class SignalValues {
  private SignalValues() {}

  static SignalType typeOf(String name, Schema schema) {
    if (Decimal.LOGICAL_NAME.equals(schema.name())) {
      boolean isWhole =
          schema.parameters() != null && "0".equals(schema.parameters().get(Decimal.SCALE_FIELD));
      return isWhole ? SignalType.INTEGER : SignalType.FLOAT;
    }
    return switch (schema.type()) {
      case FLOAT32, FLOAT64 -> SignalType.FLOAT;
      case INT8, INT16, INT32, INT64 -> SignalType.INTEGER;
      case BOOLEAN -> SignalType.BOOLEAN;
      case STRUCT -> isUnion(schema) ? SignalType.FLOAT : SignalType.COMPLEX;
      case STRING, BYTES, ARRAY, MAP ->
          throw notASignal(name, "of type " + schema.type().getName());
    };
  }

  /** A Decimal goes by the type of its signal, and any other value keeps its own. */
  @SuppressWarnings("JavaUtilDate") // Connect's Timestamp is a Date.
  static void add(String name, @Nullable Object value, SignalType wanted, Sample into) {
    switch (value) {
      case null ->
          throw new DataException(
              "The record has no value for %s: it is null or missing, and a default is never sent. Write one, or make signals match its fields."
                  .formatted(SafeText.quote(name)));
      case Struct union when isUnion(union.schema()) -> add(name, branchOf(union), wanted, into);
      case Boolean flag -> into.addBoolean(flag);
      case Number number when isWhole(number) -> into.addInteger(number.longValue());
      case BigDecimal decimal when wanted == SignalType.INTEGER || wanted == SignalType.BOOLEAN ->
          into.addInteger(whole(name, decimal));
      case Date date -> into.addInteger(date.getTime());
      case Struct _, Map<?, ?> _ ->
          into.addComplex(
              real(name + ".real", WrittenValues.field(value, RecordNames.REAL)),
              real(name + ".imag", WrittenValues.field(value, RecordNames.IMAGINARY)));
      default -> into.addFloat(real(name, value));
    }
  }

  /** Avro converters give a union of several types as a Struct with a field for each. */
  private static boolean isUnion(Schema schema) {
    return "io.confluent.connect.avro.Union".equals(schema.name());
  }

  private static @Nullable Object branchOf(Struct union) {
    for (Field branch : union.schema().fields()) {
      Object value = WrittenValues.field(union, branch);
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  private static double real(String name, @Nullable Object value) {
    return switch (value) {
      case Double number -> number;
      case Float number -> number.doubleValue();
      case Number number when isWhole(number) -> number.doubleValue();
      case BigDecimal decimal when Double.isFinite(decimal.doubleValue()) -> decimal.doubleValue();
      case BigDecimal decimal -> throw cannotHold(name, decimal, "a float");
      case String text when text.equals("NaN") -> Double.NaN;
      case String text when text.equals("Infinity") -> Double.POSITIVE_INFINITY;
      case String text when text.equals("-Infinity") -> Double.NEGATIVE_INFINITY;
      case null, default -> throw notASignal(name, kindOf(value));
    };
  }

  static long whole(String name, Object value) {
    if (isWhole(value)) {
      return ((Number) value).longValue();
    }
    if (value instanceof BigDecimal decimal) {
      try {
        return decimal.longValueExact();
      } catch (ArithmeticException inexact) {
        throw cannotHold(name, decimal, "an integer of 64 bits");
      }
    }
    throw new DataException(
        "%s is %s. Write it as a whole number, or leave it out."
            .formatted(SafeText.quote(name), kindOf(value)));
  }

  static boolean isWhole(@Nullable Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  private static DataException cannotHold(String name, BigDecimal decimal, String type) {
    return new DataException(
        "%s is a Decimal of %d digits and the scale %d, which %s cannot hold. Scale it, or give it another type in signals."
            .formatted(SafeText.quote(name), decimal.precision(), decimal.scale(), type));
  }

  private static DataException notASignal(String name, String kind) {
    return new DataException(
        "%s is %s, but a signal is a number, a boolean or {real, imag}. List the fields to send in signals."
            .formatted(SafeText.quote(name), kind));
  }

  static String kindOf(@Nullable Object value) {
    return value == null ? "null" : "a " + value.getClass().getSimpleName();
  }
}
