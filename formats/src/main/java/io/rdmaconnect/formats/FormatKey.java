package io.rdmaconnect.formats;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.common.config.ConfigKey;
import io.rdmaconnect.common.config.ConfigKey.Importance;
import io.rdmaconnect.common.config.Declared;
import io.rdmaconnect.common.config.Rule;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The config keys of a format, declared once for the connectors, the command line and the
 * reference. Options keep VILLASnode's names. {@link FormatSettings#parse} reads them.
 */
public enum FormatKey implements Declared {
  FORMAT(
      declare("format", Rule.oneOf(Rule.Type.TEXT, Formats.names()), Formats.DEFAULT),
      "How the bytes on the link are laid out. bytes passes them through unread, and converter hands them to a Connect converter."),
  SIGNALS(
      declare("signals", Rule.of(Rule.Type.TEXT, "", FormatKey::signalList), ""),
      "The values of a sample: counts of f, i, b and c, such as 3f2i1b, or a list of name:type[:unit] with the types float, integer, boolean and complex. Empty is all floats, as many as a message holds. On a ring source, peer takes the list that each sender gives, and its format unless format is set."),
  SOURCE_INDEX(
      declare("format.source_index", Rule.integer(0, 255), "0"),
      "villas.binary, villas.web: the source index to write."),
  VALIDATE_SOURCE_INDEX(
      declare("format.validate_source_index", Rule.flag(), "false"),
      "villas.binary, villas.web: whether to refuse a sample with another source index."),
  BITS(
      declare("format.bits", Rule.oneOf(Rule.Type.INTEGER, List.of("8", "16", "32", "64")), "32"),
      "raw, gtnet: the width of each value. Floats need 32 or 64."),
  ENDIANESS(
      declare("format.endianess", Rule.oneOf("little", "big"), null),
      "raw, gtnet: little or big. Unset, raw is little and gtnet is big."),
  FAKE(
      declare("format.fake", Rule.flag(), "false"),
      "raw, gtnet: whether sequence, seconds and nanoseconds stand before the values."),
  VECTORIZED(
      declare("format.vectorized", Rule.flag(), "false"),
      "raw, gtnet: whether a message may hold several samples, as with VILLASnode's vectorize. It needs format.fake and signals."),
  DEV_ID(
      declare("format.dev_id", Rule.integer(Short.MIN_VALUE, Short.MAX_VALUE), "0"),
      "opal.asyncip: the device id to write."),
  SEPARATOR(
      declare("format.separator", Rule.of(Rule.Type.CHARACTER, "", FormatKey::character), null),
      "csv, tsv: the character between fields, or tab or space. Unset, csv writes a comma and tsv a tab, and reading finds it."),
  DELIMITER(
      declare("format.delimiter", Rule.of(Rule.Type.CHARACTER, "", FormatKey::character), null),
      "csv, tsv, villas.human: the character that ends a sample. Unset, it is a line feed."),
  HEADER(
      declare("format.header", Rule.flag(), "true"),
      "csv, tsv, villas.human: whether a written file starts with a comment that names the columns. A message never does."),
  SKIP_FIRST_LINE(
      declare("format.skip_first_line", Rule.flag(), "false"),
      "csv, tsv, villas.human: whether to pass over the first line of a file, whatever it holds."),
  COMMENT_PREFIX(
      declare("format.comment_prefix", Rule.of(Rule.Type.CHARACTER, "", FormatKey::character), "#"),
      "csv, tsv, villas.human: the character that starts a comment line."),
  REAL_PRECISION(
      declare("format.real_precision", Rule.integer(0, 31), null),
      "csv, tsv, villas.human: rounds written floats to this many decimal places. Unset, each has the fewest digits that read back exactly."),
  INDENT(
      declare("format.indent", Rule.integer(0, 31), "0"),
      "json, json.kafka: the spaces to indent by. 0 writes a sample on one line."),
  COMPACT(
      declare("format.compact", Rule.flag(), "false"),
      "json, json.kafka: whether to leave out the space after a comma or colon."),
  SCHEMA(
      declare("format.schema", Rule.of(Rule.Type.TEXT, "", FormatKey::jsonObject), null),
      "json.kafka: a JSON object to write as the schema. Unset, it is made from the signals.");

  /** The kind of text that a key takes. */
  public enum Type {
    TEXT,
    INTEGER,
    BOOLEAN
  }

  static final String OPTION_PREFIX = "format.";

  /** As the value of {@code signals}: those that the peer describes. */
  static final String PEER = "peer";

  @SuppressWarnings("ImmutableEnumChecker") // A declaration is immutable.
  private final ConfigKey declaration;

  /** An option's help starts with the formats that take it, which {@link #appliesTo} reads. */
  FormatKey(ConfigKey key, String help) {
    declaration = key.withHelp(help);
  }

  private static ConfigKey declare(String key, Rule rule, @Nullable String defaultValue) {
    return key.startsWith(OPTION_PREFIX)
        ? new ConfigKey(key, rule, defaultValue, "Format options", Importance.LOW, "")
        : new ConfigKey(key, rule, defaultValue, "Format", Importance.HIGH, "");
  }

  public static Optional<FormatKey> named(String key) {
    return Arrays.stream(values()).filter(each -> each.key().equals(key)).findFirst();
  }

  @Override
  public ConfigKey declaration() {
    return declaration;
  }

  /** The key as users write it. */
  public String key() {
    return declaration.name();
  }

  public Type type() {
    return switch (declaration.rule().type()) {
      case INTEGER -> Type.INTEGER;
      case BOOLEAN -> Type.BOOLEAN;
      default -> Type.TEXT;
    };
  }

  /** The default as text, or null where it depends on the format. */
  public @Nullable String fallback() {
    return declaration.defaultValue();
  }

  public String help() {
    return declaration.help();
  }

  /** The words allowed, or empty where they are not a short list. */
  public List<String> choices() {
    return declaration.rule().choices();
  }

  /** Whether a format takes this key. */
  public boolean appliesTo(String format) {
    return !key().startsWith(OPTION_PREFIX)
        || List.of(help().substring(0, help().indexOf(':')).split(", "))
            .contains(format.strip().toLowerCase(Locale.ROOT));
  }

  /**
   * Checks a value on its own, and returns its plain spelling.
   *
   * @throws FormatException if the key does not take it
   */
  public String check(String value) {
    try {
      return declaration.rule().check(value);
    } catch (IllegalArgumentException fault) {
      throw new FormatException(String.valueOf(fault.getMessage()));
    }
  }

  private static String signalList(String text) {
    try {
      return text.strip().equalsIgnoreCase(PEER) ? PEER : Signals.parse(text).toString();
    } catch (FormatException fault) {
      throw new IllegalArgumentException(fault.getMessage(), fault);
    }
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
      throw new IllegalArgumentException(
          SafeText.quote(text)
              + " is not one ASCII character that no sample contains. Write one such as ; or |, or the word tab, space or newline.");
    }
    return character;
  }

  private static String jsonObject(String text) {
    try {
      new JsonMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readValue(text, ObjectNode.class);
      return text;
    } catch (JsonProcessingException fault) {
      throw new IllegalArgumentException(
          "It is not one JSON object (%s). Mend it, or leave it unset."
              .formatted(SafeText.shorten(fault.getOriginalMessage(), 200)),
          fault);
    }
  }
}
