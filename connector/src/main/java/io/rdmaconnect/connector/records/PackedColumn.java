package io.rdmaconnect.connector.records;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SignalType;
import java.nio.LongBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * One array of a block. To a converter or transform it is an ordinary list. Its values are 64-bit
 * words until it is changed or hands out a Struct, and code that knows this class uses them as they
 * are. A word is a double's bits, an integer, or 0 or 1. A complex value takes two doubles.
 *
 * <p>Put it in its Struct while it is empty, since the put would box each value to check its type.
 */
public final class PackedColumn extends AbstractList<Object> implements RandomAccess {
  private static final long[] NONE = {};

  private final SignalType type;
  private final Schema elements;
  private long[] words;
  private int end;
  private @Nullable List<Object> unpacked;

  public PackedColumn(SignalType type, Schema elements, int expectedValues) {
    this.type = type;
    this.elements = elements;
    words = new long[expectedValues * wordsPerValue(type)];
  }

  public static int wordsPerValue(SignalType type) {
    return type == SignalType.COMPLEX ? 2 : 1;
  }

  /** Whether the words still hold the values, and those are of this type. */
  public boolean isPacked(SignalType wanted) {
    return unpacked == null && type == wanted;
  }

  /** The words of a column that {@link #isPacked}. */
  public LongBuffer words() {
    return LongBuffer.wrap(words, 0, end).asReadOnlyBuffer();
  }

  /** The list must not have been read yet. */
  public void packWord(long word) {
    if (end == words.length) {
      words = Arrays.copyOf(words, 2 * end + 2);
    }
    words[end++] = word;
  }

  /** Takes a value's bits as a {@link Sample} holds them. */
  void pack(long bits) {
    if (type == SignalType.COMPLEX) {
      packWord(Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits)));
      packWord(Double.doubleToRawLongBits(Float.intBitsToFloat((int) (bits >> Integer.SIZE))));
    } else {
      packWord(bits);
    }
  }

  /** As {@link #packWord}, for all that remain in the buffer. */
  public void packWords(LongBuffer more) {
    int count = more.remaining();
    reserve(count);
    more.get(words, end, count);
    end += count;
  }

  public void reserve(int moreWords) {
    if (end + moreWords > words.length) {
      words = Arrays.copyOf(words, Math.max(end + moreWords, 2 * end));
    }
  }

  long[] array() {
    return words;
  }

  /** Counts words that were written to the {@link #array}, in room that was reserved. */
  void grow(int moreWords) {
    end += moreWords;
  }

  long word(int index) {
    return words[index];
  }

  /** Adds a value to the sample, unless the column is no longer packed. */
  boolean tryAddTo(Sample sample, int index) {
    if (unpacked != null) {
      return false;
    }
    if (type == SignalType.COMPLEX) {
      sample.addComplex(real(2 * index), real(2 * index + 1));
    } else {
      sample.add(type, words[index]);
    }
    return true;
  }

  /** Frees the unused room, since the record stays in memory until Kafka confirms it. */
  void trim() {
    if (words.length > end + end / 4) {
      words = Arrays.copyOf(words, end);
    }
  }

  @Override
  public int size() {
    return unpacked == null ? end / wordsPerValue(type) : unpacked.size();
  }

  @Override
  public Object get(int index) {
    // Whoever gets a Struct may change it, so the list must keep that same object.
    return unpacked == null && type != SignalType.COMPLEX
        ? valueAt(Objects.checkIndex(index, end))
        : unpack().get(index);
  }

  @Override
  public Object set(int index, Object value) {
    return unpack().set(index, value);
  }

  @Override
  public void add(int index, Object value) {
    modCount++;
    unpack().add(index, value);
  }

  @Override
  public Object remove(int index) {
    modCount++;
    return unpack().remove(index);
  }

  private List<Object> unpack() {
    if (unpacked == null) {
      List<Object> made = new ArrayList<>(size());
      for (int i = 0; i < size(); i++) {
        made.add(valueAt(i));
      }
      unpacked = made;
      words = NONE;
      end = 0;
    }
    return unpacked;
  }

  private Object valueAt(int index) {
    return switch (type) {
      case FLOAT -> Double.valueOf(real(index));
      case INTEGER -> Long.valueOf(words[index]);
      case BOOLEAN -> Boolean.valueOf(words[index] != 0);
      case COMPLEX ->
          new Struct(elements)
              .put(RecordNames.REAL, real(2 * index))
              .put(RecordNames.IMAGINARY, real(2 * index + 1));
    };
  }

  private double real(int word) {
    return Double.longBitsToDouble(words[word]);
  }
}
