package io.rdmaconnect.common;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The units of Avro's timestamps, for files and topics alike. */
public final class AvroTimestamps {
  /** The property that names an Avro type's logical type. */
  public static final String LOGICAL_TYPE = "logicalType";

  private AvroTimestamps() {}

  /** Null if this logical type is no timestamp. A local one has no zone, so it counts as UTC. */
  public static @Nullable TimeUnit unitOf(@Nullable String logicalType) {
    return switch (logicalType) {
      case "timestamp-millis", "local-timestamp-millis" -> TimeUnit.MILLISECONDS;
      case "timestamp-micros", "local-timestamp-micros" -> TimeUnit.MICROSECONDS;
      case "timestamp-nanos", "local-timestamp-nanos" -> TimeUnit.NANOSECONDS;
      case null, default -> null;
    };
  }

  /**
   * Rounds down, also before 1970.
   *
   * @throws ArithmeticException on overflow, which {@link TimeUnit#convert} would hide
   */
  public static long convert(long time, TimeUnit from, TimeUnit to) {
    long factor = to.convert(1, from);
    return factor > 0 ? Math.multiplyExact(time, factor) : Math.floorDiv(time, from.convert(1, to));
  }
}
