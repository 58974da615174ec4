package io.rdmaconnect.connector.records;

import io.rdmaconnect.common.AvroTimestamps;
import io.rdmaconnect.common.SafeText;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * The units of times in records. Connect's own Timestamp has only milliseconds, so a finer one is
 * an int64 whose schema names Avro's logical type in a parameter.
 */
public final class Timestamps {
  private Timestamps() {}

  /** The unit of the time in a field, or null if neither its schema nor its name says it is one. */
  public static @Nullable TimeUnit unitOf(String field, @Nullable Schema schema) {
    TimeUnit unit = schema == null ? null : unitOf(schema);
    return unit == null && isInNanos(field) ? TimeUnit.NANOSECONDS : unit;
  }

  static @Nullable TimeUnit unitOf(Schema schema) {
    if (Timestamp.LOGICAL_NAME.equals(schema.name())) {
      return TimeUnit.MILLISECONDS;
    }
    return schema.type() != Schema.Type.INT64 || schema.parameters() == null
        ? null
        : AvroTimestamps.unitOf(schema.parameters().get(AvroTimestamps.LOGICAL_TYPE));
  }

  private static boolean isInNanos(String field) {
    return field.equals(RecordNames.ORIGIN_NS) || field.equals(RecordNames.RECEIVED_NS);
  }

  /** A Date, or a whole number of this unit, in nanoseconds. */
  @SuppressWarnings("JavaUtilDate") // Connect's Timestamp is a Date.
  static long nanos(String field, Object value, TimeUnit unit) {
    return value instanceof Date date
        ? convert(field, date.getTime(), TimeUnit.MILLISECONDS, TimeUnit.NANOSECONDS)
        : convert(field, SignalValues.whole(field, value), unit, TimeUnit.NANOSECONDS);
  }

  /** A field's time in another unit, rounded down. */
  public static long convert(String field, long time, TimeUnit from, TimeUnit to) {
    if (from == to) {
      return time;
    }
    // Version 0.1.0 wrote nanoseconds here under any schema. In a coarser unit they are past 2262.
    if (isInNanos(field) && from.toNanos(time) == Long.MAX_VALUE) {
      return AvroTimestamps.convert(time, TimeUnit.NANOSECONDS, to);
    }
    try {
      return AvroTimestamps.convert(time, from, to);
    } catch (ArithmeticException overflow) {
      throw new DataException(
          SafeText.quote(field)
              + " is not a time between the years 1678 and 2262. Check the unit that it is written in.");
    }
  }
}
