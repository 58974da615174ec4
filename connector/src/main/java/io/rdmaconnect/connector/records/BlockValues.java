package io.rdmaconnect.connector.records;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads the samples of a block, from a Struct or from a map that has no schema. */
public final class BlockValues {
  private static final Set<String> OWN_FIELDS =
      Set.of(
          RecordNames.SEQUENCE,
          RecordNames.ORIGIN_NS,
          RecordNames.RECEIVED_NS,
          RecordNames.SAMPLE_COUNT,
          RecordNames.ORIGIN_OFFSETS_NS);

  private record Column(String name, List<?> values, @Nullable Schema elements) {
    @Nullable Object get(int index) {
      Object value = values.get(index);
      return WrittenValues.standsForNull(elements, value) ? null : value;
    }
  }

  private final Signals declared;
  private final List<Column> columns = new ArrayList<>();
  private @Nullable Schema schema;
  private BlockLayout layout;
  private Column offsets = new Column(RecordNames.ORIGIN_OFFSETS_NS, List.of(), null);

  /** Whether each column is one word a value, of its signal's type, so that none needs a check. */
  private boolean isPlain;

  private long[][] words = {};
  private long[] row = {};
  private boolean hasSequence;
  private long firstSequence;
  private long firstOrigin;
  private long receivedNanos;

  public BlockValues(Signals declared) {
    this.declared = declared;
    layout = new BlockLayout(List.of(), declared);
  }

  /** JSON may have no schema and a transform may rename one, so the array of times counts too. */
  public static boolean isBlock(@Nullable Object value) {
    if (value instanceof Struct struct) {
      return RecordNames.BLOCK.equals(struct.schema().name())
          || WrittenValues.field(struct, RecordNames.ORIGIN_OFFSETS_NS) instanceof List;
    }
    return value instanceof Map<?, ?> map && map.get(RecordNames.ORIGIN_OFFSETS_NS) instanceof List;
  }

  /** Whether a field is one that every block has, and so no signal. */
  public static boolean isOwnField(String name) {
    return OWN_FIELDS.contains(name);
  }

  /**
   * Goes on to a value that {@link #isBlock}, and returns how many samples it has.
   *
   * @throws DataException if it lacks a part, or its arrays differ in length
   */
  @SuppressWarnings("ReferenceEquality") // Converters reuse schemas, and equals walks every field.
  public int open(Object block) {
    if (!(block instanceof Struct struct)) {
      layout = BlockLayout.of((Map<?, ?>) block, declared);
      schema = null;
    } else if (struct.schema() != schema) {
      layout = BlockLayout.of(struct.schema(), declared);
      schema = struct.schema();
    }
    int count = readOwnFields(block);
    columns.clear();
    for (String name : layout.columns()) {
      columns.add(column(block, name, count));
    }
    findPlainWords();
    return count;
  }

  private void findPlainWords() {
    Signals signals = layout.signals();
    if (row.length != columns.size()) {
      row = new long[columns.size()];
      words = new long[columns.size()][];
    }
    isPlain = !signals.isDeclared() || signals.size() == columns.size();
    for (int i = 0; i < columns.size() && isPlain; i++) {
      if (columns.get(i).values() instanceof PackedColumn packed
          && packed.isPacked(signals.type(i))
          && signals.type(i) != SignalType.COMPLEX) {
        words[i] = packed.array();
      } else {
        isPlain = false;
      }
    }
  }

  private int readOwnFields(Object block) {
    Object count = required(block, RecordNames.SAMPLE_COUNT);
    required(block, RecordNames.ORIGIN_OFFSETS_NS);
    offsets =
        column(
            block,
            RecordNames.ORIGIN_OFFSETS_NS,
            SignalValues.whole(RecordNames.SAMPLE_COUNT, count));
    firstOrigin = nanos(RecordNames.ORIGIN_NS, required(block, RecordNames.ORIGIN_NS));
    Object sequence = WrittenValues.field(block, RecordNames.SEQUENCE);
    hasSequence = sequence != null;
    firstSequence = sequence == null ? 0 : SignalValues.whole(RecordNames.SEQUENCE, sequence);
    Object received = WrittenValues.field(block, RecordNames.RECEIVED_NS);
    receivedNanos =
        received instanceof Long || received instanceof Date
            ? nanos(RecordNames.RECEIVED_NS, received)
            : SampleValues.NOT_RECEIVED;
    return offsets.values().size();
  }

  private static Object required(Object block, String name) {
    Object value = WrittenValues.field(block, name);
    if (value == null) {
      throw new DataException(
          "The block has no '%s'. Write it, and let no transform drop it.".formatted(name));
    }
    return value;
  }

  private long nanos(String name, Object time) {
    return Timestamps.nanos(
        name, time, Objects.requireNonNull(Timestamps.unitOf(name, schemaOf(name))));
  }

  private @Nullable Schema schemaOf(String name) {
    Field field = schema == null ? null : schema.field(name);
    return field == null ? null : field.schema();
  }

  private Column column(Object block, String name, long count) {
    Object value = WrittenValues.field(block, name);
    if (!(value instanceof List<?> values)) {
      throw BlockLayout.notAnArray(name, value == null ? null : SignalValues.kindOf(value));
    }
    if (values.size() != count) {
      throw new DataException(
          "The block's %s has %d values, but its sample_count is %d. Give each array one value for each sample."
              .formatted(SafeText.quote(name), values.size(), count));
    }
    Schema array = schemaOf(name);
    return new Column(name, values, array == null ? null : array.valueSchema());
  }

  /**
   * Fills in one sample of the open block. Its sequence stays unset if the block has none.
   *
   * @return the signals to encode it with: the declared ones, or else those of its schema
   * @throws DataException if one of its values is no signal's
   */
  public Signals read(int index, Sample into) {
    into.clear().setOriginNanos(originOf(index));
    if (hasSequence) {
      into.setSequence(firstSequence + index);
    }
    if (isPlain) {
      for (int i = 0; i < row.length; i++) {
        row[i] = words[i][index];
      }
      into.setBits(layout.signals(), row);
      return layout.signals();
    }
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (!(column.values() instanceof PackedColumn packed && packed.tryAddTo(into, index))) {
        SignalValues.add(column.name(), column.get(index), layout.signals().type(i), into);
      }
    }
    return layout.signals();
  }

  public boolean hasSequence() {
    return hasSequence;
  }

  /** Each signal's words in the open block, or null unless each value is one plain word. */
  public long @Nullable [][] plainWords() {
    return isPlain ? words : null;
  }

  /** Throws a {@link DataException} if the block gives this sample no valid time. */
  public long originOf(int index) {
    long offset;
    if (offsets.values() instanceof PackedColumn packed && packed.isPacked(SignalType.INTEGER)) {
      offset = packed.word(index);
    } else if (offsets.get(index) instanceof Number number && SignalValues.isWhole(number)) {
      offset = number.longValue();
    } else {
      throw badOffset(index, "is no whole number");
    }
    try {
      return Math.addExact(firstOrigin, offset);
    } catch (ArithmeticException overflow) {
      throw badOffset(index, "gives no time between the years 1678 and 2262");
    }
  }

  private static DataException badOffset(int index, String fault) {
    return new DataException(
        "The block's origin_offsets_ns[%d] %s. Write the sample's time less origin_ns, in nanoseconds."
            .formatted(index, fault));
  }

  /** When the source received the block's first sample, or {@link SampleValues#NOT_RECEIVED}. */
  public long receivedNanos() {
    return receivedNanos;
  }
}
