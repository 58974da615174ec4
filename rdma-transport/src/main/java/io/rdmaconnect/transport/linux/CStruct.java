package io.rdmaconnect.transport.linux;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/**
 * The part of a C struct that we use, on 64-bit Linux. Each field is declared with its C name, so
 * that a test can ask the C compiler whether its offset and size are right.
 */
public record CStruct(String name, int bytes, List<Field> fields) {
  /** One field. A nested one has a dotted name, as in C. */
  public record Field(String name, int offset, int bytes) {}

  public CStruct(String name, int bytes) {
    this(name, bytes, new ArrayList<>());
  }

  /** Declares a field and returns its offset. */
  public int field(String fieldName, int offset, int fieldBytes) {
    fields.add(new Field(fieldName, offset, fieldBytes));
    return offset;
  }

  /** The address of a zeroed struct that lives as long as the arena. */
  public long allocate(Arena arena) {
    return allocate(arena, 1);
  }

  /** The address of a zeroed array of them. */
  public long allocate(Arena arena, int count) {
    return arena.allocate((long) bytes * count, Long.BYTES).address();
  }
}
