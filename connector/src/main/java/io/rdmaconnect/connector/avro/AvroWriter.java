package io.rdmaconnect.connector.avro;

import io.rdmaconnect.common.AvroTimestamps;
import io.rdmaconnect.formats.SignalType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Writes Connect values under one Avro schema, which need not have been made from theirs. The
 * schema is walked once, into a tree of writers, and no Avro object is made for a record.
 */
final class AvroWriter {
  interface FieldWriter {
    void write(@Nullable Object value, Encoder out) throws IOException;
  }

  private static final long MILLIS_PER_DAY = 86_400_000;

  private static final int MOST_KEPT_BYTES = 1 << 20;

  /** A buffer that is used again stays in the processor's cache. A thread's writers share it. */
  private static final ThreadLocal<Output> OUTPUT = ThreadLocal.withInitial(Output::new);

  private static final class Output {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
  }

  private final byte[] prefix;
  private final FieldWriter root;

  AvroWriter(SchemaId.Serial id, Schema schema) {
    prefix = id.toBytes();
    // Confluent's serializers write top-level bytes with no length before them.
    root =
        schema.getType() == Schema.Type.BYTES
            ? (value, out) -> out.writeFixed(bytes(schema, value))
            : new PackedSamplesWriter(schema, writerFor(schema));
  }

  byte[] write(Object value) {
    Output output = OUTPUT.get();
    boolean isReusable = false;
    try {
      output.bytes.reset();
      output.encoder.writeFixed(prefix);
      root.write(value, output.encoder);
      output.encoder.flush();
      isReusable = output.bytes.size() <= MOST_KEPT_BYTES;
      return output.bytes.toByteArray();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    } finally {
      // A fault leaves bytes in the encoder's buffer.
      if (!isReusable) {
        OUTPUT.remove();
      }
    }
  }

  static FieldWriter writerFor(Schema type) {
    return switch (type.getType()) {
      case NULL -> (value, out) -> require(value == null, type, value);
      case BOOLEAN -> (value, out) -> out.writeBoolean(as(Boolean.class, type, value));
      case INT, LONG -> (value, out) -> out.writeLong(whole(type, value));
      case FLOAT -> (value, out) -> out.writeFloat((float) real(type, value));
      case DOUBLE -> (value, out) -> out.writeDouble(real(type, value));
      case STRING -> (value, out) -> out.writeString(as(String.class, type, value));
      case BYTES -> (value, out) -> out.writeBytes(bytes(type, value));
      case FIXED -> (value, out) -> out.writeFixed(fixed(type, value));
      case ENUM -> (value, out) -> out.writeEnum(symbol(type, value));
      case ARRAY -> ConnectAvroProperties.isEntryArray(type) ? entries(type) : array(type);
      case MAP ->
          map(type, writerFor(Schema.create(Schema.Type.STRING)), writerFor(type.getValueType()));
      case RECORD -> new RecordWriter(type);
      case UNION -> new UnionWriter(type);
    };
  }

  private static FieldWriter array(Schema type) {
    SignalType column = PackedColumns.typeOf(type);
    return column == null ? list(type) : new PackedColumnWriter(column, list(type));
  }

  private static FieldWriter list(Schema type) {
    if (type.getElementType().getType() == Schema.Type.DOUBLE) {
      return doubles(type);
    }
    FieldWriter item = writerFor(type.getElementType());
    return (value, out) -> {
      List<?> list = as(List.class, type, value);
      out.setItemCount(list.size());
      for (Object each : list) {
        item.write(each, out);
      }
      out.writeArrayEnd();
    };
  }

  /** Doubles are most of a sample. In a loop of their own, the JIT need not box them. */
  private static FieldWriter doubles(Schema type) {
    Schema element = type.getElementType();
    return (value, out) -> {
      List<?> list = as(List.class, type, value);
      out.setItemCount(list.size());
      for (Object each : list) {
        out.writeDouble(each instanceof Double plain ? plain : real(element, each));
      }
      out.writeArrayEnd();
    };
  }

  // An array of key and value records has the same bytes as a map.
  private static FieldWriter entries(Schema type) {
    List<Schema.Field> fields = type.getElementType().getFields();
    FieldWriter key = writerFor(fields.get(0).schema());
    FieldWriter item = writerFor(fields.get(1).schema());
    FieldWriter asMap = map(type, key, item);
    // A list of entries fits too. Its writer is made on demand, as nested maps would double the
    // tree.
    return (value, out) -> (value instanceof List ? array(type) : asMap).write(value, out);
  }

  private static FieldWriter map(Schema type, FieldWriter key, FieldWriter item) {
    return (value, out) -> {
      Map<?, ?> map = as(Map.class, type, value);
      out.setItemCount(map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        key.write(entry.getKey(), out);
        item.write(entry.getValue(), out);
      }
      out.writeMapEnd();
    };
  }

  private static long whole(Schema type, @Nullable Object value) {
    long whole =
        switch (value) {
          case Long _, Integer _, Short _, Byte _ -> as(Number.class, type, value).longValue();
          case Date date -> sinceEpoch(type, date.toInstant().toEpochMilli());
          case null, default -> throw mismatch(type, value);
        };
    require(type.getType() == Schema.Type.LONG || whole == (int) whole, type, value);
    return whole;
  }

  private static long sinceEpoch(Schema type, long millis) {
    TimeUnit unit = AvroTimestamps.unitOf(type.getProp(AvroTimestamps.LOGICAL_TYPE));
    if (unit != null) {
      return inUnit(type, millis, unit);
    }
    return switch (type.getLogicalType()) {
      case LogicalTypes.Date _ when millis % MILLIS_PER_DAY == 0 -> millis / MILLIS_PER_DAY;
      case LogicalTypes.TimeMillis _ -> millis;
      case LogicalTypes.TimeMicros _ -> inUnit(type, millis, TimeUnit.MICROSECONDS);
      case null, default -> throw mismatch(type, Instant.ofEpochMilli(millis));
    };
  }

  private static long inUnit(Schema type, long millis, TimeUnit unit) {
    try {
      return AvroTimestamps.convert(millis, TimeUnit.MILLISECONDS, unit);
    } catch (ArithmeticException overflow) {
      throw mismatch(type, Instant.ofEpochMilli(millis));
    }
  }

  private static double real(Schema type, @Nullable Object value) {
    double real =
        switch (value) {
          case Double _, Float _, Integer _, Short _, Byte _ ->
              as(Number.class, type, value).doubleValue();
          case Long whole when Math.absExact(Math.max(whole, -Long.MAX_VALUE)) <= 1L << 53 ->
              whole.doubleValue();
          case null, default -> throw mismatch(type, value);
        };
    require(
        type.getType() == Schema.Type.DOUBLE || (double) (float) real == real || Double.isNaN(real),
        type,
        value);
    return real;
  }

  private static byte[] bytes(Schema type, @Nullable Object value) {
    return switch (value) {
      case byte[] bytes -> bytes;
      case ByteBuffer buffer -> Utils.toArray(buffer);
      case BigDecimal decimal -> unscaled(type, decimal).toByteArray();
      case null, default -> throw mismatch(type, value);
    };
  }

  private static BigInteger unscaled(Schema type, BigDecimal decimal) {
    int scale;
    if (type.getLogicalType() instanceof LogicalTypes.Decimal logical) {
      scale = logical.getScale();
    } else if (type.getObjectProp(ConnectAvroProperties.PARAMETERS) instanceof Map<?, ?> parameters
        && parameters.get(Decimal.SCALE_FIELD) instanceof String text) {
      scale = Integer.parseInt(text);
    } else {
      throw mismatch(type, decimal);
    }
    require(decimal.signum() == 0 || decimal.stripTrailingZeros().scale() <= scale, type, decimal);
    return decimal.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
  }

  private static byte[] fixed(Schema type, @Nullable Object value) {
    byte[] bytes = bytes(type, value);
    int spare = type.getFixedSize() - bytes.length;
    require(spare == 0 || (spare > 0 && value instanceof BigDecimal), type, value);
    byte[] widened = new byte[type.getFixedSize()];
    Arrays.fill(widened, 0, spare, (byte) (spare > 0 && bytes[0] < 0 ? -1 : 0));
    System.arraycopy(bytes, 0, widened, spare, bytes.length);
    return widened;
  }

  private static int symbol(Schema type, @Nullable Object value) {
    String symbol = as(String.class, type, value);
    require(type.hasEnumSymbol(symbol), type, value);
    return type.getEnumOrdinal(symbol);
  }

  private static <T> T as(Class<T> wanted, Schema type, @Nullable Object value) {
    if (value == null || !wanted.isInstance(value)) {
      throw mismatch(type, value);
    }
    return wanted.cast(value);
  }

  private static void require(boolean fits, Schema type, @Nullable Object value) {
    if (!fits) {
      throw mismatch(type, value);
    }
  }

  static DataException mismatch(Schema type, @Nullable Object value) {
    String found = value == null ? "null" : "this " + value.getClass().getSimpleName();
    return new DataException(
        "Avro's %s cannot hold %s unchanged. Make the two types match."
            .formatted(type.getName(), found));
  }
}
