package io.rdmaconnect.connector.records;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The value of a record with several samples. To a converter or transform it is a list of Structs,
 * which are made when one is first asked for. Until then the samples are plain numbers in one
 * array, and a converter that knows this class can {@linkplain #reader read} them as they are.
 *
 * <p>Each sample follows the last in the array, in 64-bit words:
 *
 * <pre>
 * 0          1           2             3       4
 * +----------+-----------+-------------+-------+---------+-----+
 * | sequence | origin ns | received ns | count | value 0 | ... |
 * +----------+-----------+-------------+-------+---------+-----+
 * </pre>
 */
public final class PackedSamples extends AbstractList<Struct> implements RandomAccess, SampleGroup {
  private static final int SEQUENCE = 0;
  private static final int ORIGIN = 1;
  private static final int RECEIVED = 2;
  private static final int COUNT = 3;
  private static final int VALUES = 4;

  /** Reserve at most this much in advance, since a slow stream may never fill its record. */
  private static final int MOST_RESERVED_WORDS = 4096;

  private static final long[] NONE = {};

  private final SampleStructs structs;
  private final int expectedSamples;
  private long[] words = NONE;
  private int end;
  private int samples;
  private @Nullable List<Struct> unpacked;

  public PackedSamples(SampleStructs structs, int expectedSamples) {
    this.structs = structs;
    this.expectedSamples = expectedSamples;
  }

  @Override
  public boolean takes(Sample sample, long receivedNanos) {
    return true;
  }

  /** The list must not have been read yet. */
  @Override
  public void pack(Sample sample, long receivedNanos) {
    int length = VALUES + sample.size();
    if (end + length > words.length) {
      long reserved = Math.min((long) length * expectedSamples, MOST_RESERVED_WORDS);
      words = Arrays.copyOf(words, Math.max((int) reserved, 2 * end + length));
    }
    words[end + SEQUENCE] = sample.sequence();
    words[end + ORIGIN] = sample.originNanos();
    words[end + RECEIVED] = receivedNanos;
    words[end + COUNT] = sample.size();
    sample.copyBits(words, end + VALUES);
    end += length;
    samples++;
  }

  /** Frees the unused room, since the record stays in memory until Kafka confirms it. */
  @Override
  public SchemaAndValue finish() {
    if (words.length > end + end / 4) {
      words = Arrays.copyOf(words, end);
    }
    return new SchemaAndValue(schema(), this);
  }

  /** False once the Structs exist, since whoever asked for them may have changed them. */
  public boolean isPacked() {
    return unpacked == null;
  }

  public Signals signals() {
    return structs.signals;
  }

  /** The schema of the whole list. */
  public Schema schema() {
    return structs.arraySchema();
  }

  /** Reads a list that {@link #isPacked}. */
  public Reader reader() {
    return new Reader();
  }

  /** Steps through the samples. */
  public final class Reader {
    private int at;
    private int following;

    private Reader() {}

    /** Moves to the next sample, if there is one. */
    public boolean next() {
      if (following == end) {
        return false;
      }
      at = following;
      following += VALUES + valueCount();
      return true;
    }

    public long sequence() {
      return words[at + SEQUENCE];
    }

    public long originNanos() {
      return words[at + ORIGIN];
    }

    public long receivedNanos() {
      return words[at + RECEIVED];
    }

    public int valueCount() {
      return (int) words[at + COUNT];
    }

    /** A value as {@link Sample#add} takes it. */
    public long bits(int index) {
      return words[at + VALUES + index];
    }
  }

  @Override
  public int size() {
    return unpacked == null ? samples : unpacked.size();
  }

  @Override
  public Struct get(int index) {
    return unpack().get(index);
  }

  @Override
  public Struct set(int index, Struct struct) {
    return unpack().set(index, struct);
  }

  @Override
  public void add(int index, Struct struct) {
    modCount++;
    unpack().add(index, struct);
  }

  @Override
  public Struct remove(int index) {
    modCount++;
    return unpack().remove(index);
  }

  private List<Struct> unpack() {
    if (unpacked == null) {
      List<Struct> made = new ArrayList<>(samples);
      var sample = new Sample();
      for (Reader each = reader(); each.next(); ) {
        sample.clear().setSequence(each.sequence()).setOriginNanos(each.originNanos());
        for (int i = 0; i < each.valueCount(); i++) {
          sample.add(signals().type(i), each.bits(i));
        }
        made.add(structs.of(sample, each.receivedNanos()));
      }
      unpacked = made;
      words = NONE;
      end = 0;
    }
    return unpacked;
  }
}
