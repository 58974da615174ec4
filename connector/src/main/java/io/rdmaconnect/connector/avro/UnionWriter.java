package io.rdmaconnect.connector.avro;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Writes a value, or the set field of Connect's Struct for a union, as one branch of a union. */
final class UnionWriter implements AvroWriter.FieldWriter {
  private static final int NONE = -1;

  private final Schema union;
  private final AvroWriter.FieldWriter[] branches;

  /** The branch of null if there is just one other, as for any optional value. */
  private final int nullOfOptional;

  /** The basic mapping writes the Struct for a union as a record like any other. */
  private final boolean holdsUnionRecord;

  UnionWriter(Schema union) {
    this.union = union;
    branches =
        union.getTypes().stream().map(AvroWriter::writerFor).toArray(AvroWriter.FieldWriter[]::new);
    nullOfOptional = branches.length == 2 ? indexOf("null") : NONE;
    holdsUnionRecord =
        ConnectAvroProperties.withoutNull(union)
            .getFullName()
            .startsWith(ConnectAvroProperties.UNION);
  }

  @Override
  public void write(@Nullable Object value, Encoder out) throws IOException {
    if (value instanceof Struct struct
        && !holdsUnionRecord
        && ConnectAvroProperties.isUnion(struct.schema())) {
      Field set = ConnectAvroProperties.setBranch(struct);
      write(set == null ? NONE : named(set.name()), set == null ? null : struct.get(set), out);
    } else if (nullOfOptional != NONE) {
      write(value == null ? nullOfOptional : 1 - nullOfOptional, value, out);
    } else {
      write(NONE, value, out);
    }
  }

  private void write(int known, @Nullable Object value, Encoder out) throws IOException {
    int branch = known == NONE ? holding(value) : known;
    out.writeIndex(branch);
    branches[branch].write(value, out);
  }

  private int indexOf(String fullName) {
    return Objects.requireNonNullElse(union.getIndexNamed(fullName), NONE);
  }

  private int named(String name) {
    int branch = indexOf(name);
    for (int i = 0; branch == NONE && i < branches.length; i++) {
      branch = union.getTypes().get(i).getName().equals(name) ? i : NONE;
    }
    return branch;
  }

  /** The branch that has the value's own type, or else the first that holds it. */
  private int holding(@Nullable Object value) throws IOException {
    int own =
        indexOf(
            switch (value) {
              case Struct struct -> String.valueOf(struct.schema().name());
              case Double _ -> "double";
              case Long _ -> "long";
              case Integer _ -> "int";
              case null, default -> "";
            });
    if (own != NONE) {
      return own;
    }
    Encoder nowhere =
        EncoderFactory.get().directBinaryEncoder(OutputStream.nullOutputStream(), null);
    List<String> refusals = new ArrayList<>();
    for (int i = 0; i < branches.length; i++) {
      try {
        branches[i].write(value, nowhere);
        return i;
      } catch (DataException refusal) {
        refusals.add(refusal.getMessage());
      }
    }
    throw new DataException("No branch of the union holds it. " + String.join(" ", refusals));
  }
}
