package io.rdmaconnect.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The config keys of a format, declared once for the connectors, the command line and the
 * reference. Options keep VILLASnode's names. {@link FormatSettings#parse} reads them.
 */
public enum FormatKey {
  FORMAT(
      "format",
      Type.TEXT,
      Formats.DEFAULT,
      "How the bytes on the link are laid out. bytes passes them through unread, and converter hands them to a Connect converter."),
  SIGNALS(
      "signals",
      Type.TEXT,
      "",
      "The values of a sample: counts of f, i, b and c, such as 3f2i1b, or a list of name:type[:unit] with the types float, integer, boolean and complex. Empty is all floats, as many as a message holds."),
  SOURCE_INDEX(
      "format.source_index",
      Type.INTEGER,
      "0",
      "villas.binary, villas.web: the source index to write, from 0 to 255."),
  VALIDATE_SOURCE_INDEX(
      "format.validate_source_index",
      Type.BOOLEAN,
      "false",
      "villas.binary, villas.web: whether to refuse a sample with another source index."),
  BITS(
      "format.bits",
      Type.INTEGER,
      "32",
      "raw, gtnet: the width of each value: 8, 16, 32 or 64. Floats need 32 or 64."),
  ENDIANESS(
      "format.endianess",
      Type.TEXT,
      null,
      "raw, gtnet: little or big. Unset, raw is little and gtnet is big."),
  FAKE(
      "format.fake",
      Type.BOOLEAN,
      "false",
      "raw, gtnet: whether sequence, seconds and nanoseconds stand before the values."),
  DEV_ID("format.dev_id", Type.INTEGER, "0", "opal.asyncip: the device id to write."),
  SEPARATOR(
      "format.separator",
      Type.TEXT,
      null,
      "csv, tsv: the character between fields, or tab or space. Unset, csv writes a comma and tsv a tab, and reading finds it."),
  DELIMITER(
      "format.delimiter",
      Type.TEXT,
      null,
      "csv, tsv, villas.human: the character that ends a sample. Unset, it is a line feed."),
  HEADER(
      "format.header",
      Type.BOOLEAN,
      "true",
      "csv, tsv, villas.human: whether a written file starts with a comment that names the columns. A message never does."),
  SKIP_FIRST_LINE(
      "format.skip_first_line",
      Type.BOOLEAN,
      "false",
      "csv, tsv, villas.human: whether to pass over the first line of a file, whatever it holds."),
  COMMENT_PREFIX(
      "format.comment_prefix",
      Type.TEXT,
      "#",
      "csv, tsv, villas.human: the character that starts a comment line."),
  REAL_PRECISION(
      "format.real_precision",
      Type.INTEGER,
      null,
      "csv, tsv, villas.human: rounds written floats to this many decimal places, from 0 to 31. Unset, each has the fewest digits that read back exactly."),
  INDENT(
      "format.indent",
      Type.INTEGER,
      "0",
      "json, json.kafka: the spaces to indent by, up to 31. 0 writes a sample on one line."),
  COMPACT(
      "format.compact",
      Type.BOOLEAN,
      "false",
      "json, json.kafka: whether to leave out the space after a comma or colon."),
  SCHEMA(
      "format.schema",
      Type.TEXT,
      null,
      "json.kafka: a JSON object to write as the schema. Unset, it is made from the signals.");

  /** The kind of text that a key takes. */
  public enum Type {
    TEXT,
    INTEGER,
    BOOLEAN
  }

  private final String key;
  private final Type type;
  private final @Nullable String fallback;
  private final String help;

  FormatKey(String key, Type type, @Nullable String fallback, String help) {
    this.key = key;
    this.type = type;
    this.fallback = fallback;
    this.help = help;
  }

  public static Optional<FormatKey> named(String key) {
    return Arrays.stream(values()).filter(each -> each.key.equals(key)).findFirst();
  }

  /** The key as users write it. */
  public String key() {
    return key;
  }

  public Type type() {
    return type;
  }

  /** The default as text, or null where it depends on the format. */
  public @Nullable String fallback() {
    return fallback;
  }

  public String help() {
    return help;
  }

  /** The words allowed, or empty where they are not a short list. */
  public List<String> choices() {
    return switch (this) {
      case FORMAT -> Formats.names();
      case BITS -> List.of("8", "16", "32", "64");
      case ENDIANESS -> List.of("little", "big");
      default -> List.of();
    };
  }

  /** Whether a format takes this key. */
  public boolean appliesTo(String format) {
    return this == FORMAT
        || this == SIGNALS
        || Formats.find(format.strip().toLowerCase(Locale.ROOT))
            .filter(entry -> entry.options().contains(this))
            .isPresent();
  }

  /**
   * Checks a value on its own, and returns its plain spelling.
   *
   * @throws FormatException if the key does not take it
   */
  public String check(String value) {
    String text = value.strip();
    if (type == Type.BOOLEAN) {
      return oneOf(text, List.of("true", "false"));
    }
    return switch (this) {
      case SIGNALS -> Signals.parse(text).toString();
      case SOURCE_INDEX -> between(text, 0, 255);
      case DEV_ID -> between(text, Short.MIN_VALUE, Short.MAX_VALUE);
      case REAL_PRECISION, INDENT -> between(text, 0, 31);
      case SEPARATOR, DELIMITER, COMMENT_PREFIX -> character(text.isEmpty() ? value : text);
      case SCHEMA -> jsonObject(text);
      default -> oneOf(text, choices());
    };
  }

  private static String oneOf(String text, List<String> choices) {
    String word = text.toLowerCase(Locale.ROOT);
    if (!choices.contains(word)) {
      throw new FormatException(
          FormatException.quote(text) + " is not one of " + String.join(", ", choices) + ".");
    }
    return word;
  }

  private static String between(String text, int min, int max) {
    if (text.matches("-?\\d{1,9}")) {
      int number = Integer.parseInt(text);
      if (number >= min && number <= max) {
        return Integer.toString(number);
      }
    }
    throw new FormatException(
        "%s is not a whole number from %d to %d.".formatted(FormatException.quote(text), min, max));
  }

  private static String character(String text) {
    String character =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "tab", "\\t" -> "\t";
          case "space" -> " ";
          case "newline", "\\n" -> "\n";
          default -> text;
        };
    if (!character.matches("[\\p{ASCII}&&[^\\p{Alnum}.+\"()\\-]]")) {
      throw new FormatException(
          FormatException.quote(text)
              + " is not one ASCII character that no sample contains. Write one such as ; or |, or the word tab, space or newline.");
    }
    return character;
  }

  private static String jsonObject(String text) {
    try (JsonParser json = Json.FACTORY.createParser(text)) {
      json.nextToken();
      Json.expect(json, JsonToken.START_OBJECT, "The schema's start", "'{'");
      json.skipChildren();
      if (json.nextToken() != null) {
        throw Json.unexpected(json, "What follows the schema", "removed");
      }
      return text;
    } catch (IOException fault) {
      throw Json.notJson(fault);
    }
  }
}
