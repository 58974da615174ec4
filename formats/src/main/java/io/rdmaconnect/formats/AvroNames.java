package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Makes any text a legal Avro name. */
public final class AvroNames {
  /** The property of an Avro field that keeps a name which had to change. */
  public static final String ORIGINAL_NAME = "connect.field.name";

  /** The property of an Avro field that holds its signal's unit. */
  public static final String UNIT = "unit";

  private static final Pattern LEGAL = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private AvroNames() {}

  /** Drops accents, and puts an underscore for any other character that Avro forbids. */
  public static String legal(String name) {
    String plain =
        Normalizer.normalize(name, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .replaceAll("[^A-Za-z0-9_]", "_");
    return LEGAL.matcher(plain).matches() ? plain : "_" + plain;
  }

  /**
   * A legal name for a field. One that must change also gets a hash of the original, so that a
   * field's name depends on no other field: else adding a signal could hand its name, and its old
   * data, to another.
   */
  public static String forField(String name) {
    if (LEGAL.matcher(name).matches()) {
      return name;
    }
    CRC32 hash = new CRC32();
    hash.update(name.getBytes(UTF_8));
    return legal(name) + "_" + HexFormat.of().toHexDigits((int) hash.getValue());
  }

  /** Distinct legal names for the distinct fields of one record. Legal ones stay as they are. */
  public static List<String> forFields(List<String> names) {
    Set<String> taken = new HashSet<>(names);
    List<String> result = new ArrayList<>();
    for (String name : names) {
      String candidate = forField(name);
      while (!candidate.equals(name) && !taken.add(candidate)) {
        candidate += "_";
      }
      result.add(candidate);
    }
    return result;
  }
}
