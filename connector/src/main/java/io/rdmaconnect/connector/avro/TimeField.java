package io.rdmaconnect.connector.avro;

import io.rdmaconnect.common.AvroTimestamps;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.records.Timestamps;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A field of an Avro record that holds a time, in a unit that need not be the value's. */
final class TimeField {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryAvroConverter.class);

  private final String name;
  private final TimeUnit unit;
  private boolean warned;

  private TimeField(String name, TimeUnit unit) {
    this.name = name;
    this.unit = unit;
  }

  /** Null if the field holds no time. */
  static @Nullable TimeField of(Schema.Field field) {
    String name = ConnectAvroProperties.connectName(field);
    Schema type = ConnectAvroProperties.withoutNull(field.schema());
    TimeUnit declared = AvroTimestamps.unitOf(type.getProp(AvroTimestamps.LOGICAL_TYPE));
    TimeUnit unit = declared != null ? declared : Timestamps.unitOf(name, null);
    return unit == null ? null : new TimeField(name, unit);
  }

  /** A number whose unit is unknown is taken to have the field's. */
  @Nullable Object convert(
      @Nullable Object value, org.apache.kafka.connect.data.@Nullable Schema source) {
    TimeUnit from = Timestamps.unitOf(name, source);
    if (from == null || from == unit || !(value instanceof Long || value instanceof Integer)) {
      return value;
    }
    long time = ((Number) value).longValue();
    // Refusing would make such a schema useless, since the time of arrival always has nanoseconds.
    if (!warned && time % Math.max(1, from.convert(1, unit)) != 0) {
      warned = true;
      LOG.warn(
          "The times in {} are rounded down to the unit of the registered schema. To keep all their"
              + " digits, make that field a timestamp-nanos.",
          SafeText.quote(name));
    }
    return Timestamps.convert(name, time, from, unit);
  }
}
