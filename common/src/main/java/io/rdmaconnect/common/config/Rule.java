package io.rdmaconnect.common.config;

import io.rdmaconnect.common.SafeText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The values that a key takes, whatever the other keys say.
 *
 * @param allowed describes them for the reference, or is empty where the type says it all
 * @param choices the words allowed, or empty where they are not a short list
 * @param min the least number allowed, or 0 for a key that is not a number
 * @param max the greatest number allowed, or 0 for a key that is not a number
 * @param parser returns a value's plain spelling, or throws {@link IllegalArgumentException} with
 *     the cause and the remedy
 */
public record Rule(
    Type type,
    String allowed,
    List<String> choices,
    long min,
    long max,
    UnaryOperator<String> parser) {

  /** The kind of text that a key takes. */
  public enum Type {
    TEXT,
    /** One character, which may be white space. */
    CHARACTER,
    /** Text that no message or log may repeat. */
    SECRET,
    /** Items separated by commas. */
    LIST,
    INTEGER,
    DECIMAL,
    BOOLEAN
  }

  /** Takes any text. */
  public static Rule any(Type type) {
    return of(type, "", UnaryOperator.identity());
  }

  public static Rule of(Type type, String allowed, UnaryOperator<String> parser) {
    return new Rule(type, allowed, List.of(), 0, 0, parser);
  }

  public static Rule flag() {
    return of(Type.BOOLEAN, "", oneOf("true", "false").parser());
  }

  public static Rule oneOf(String... words) {
    return oneOf(Type.TEXT, List.of(words));
  }

  /** Takes one of the words, in upper or lower case. */
  public static Rule oneOf(Type type, List<String> words) {
    String allowed = String.join(", ", words);
    return new Rule(
        type,
        allowed,
        words,
        0,
        0,
        text ->
            words.stream()
                .filter(word -> word.toLowerCase(Locale.ROOT).equals(text.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> isNot(text, "one of " + allowed)));
  }

  public static Rule integer(int min, int max) {
    return number(Type.INTEGER, "a whole number", min, max);
  }

  public static Rule decimal(long min, long max) {
    return number(Type.DECIMAL, "a number", min, max);
  }

  private static Rule number(Type type, String kind, long min, long max) {
    String range = min + " to " + max;
    UnaryOperator<String> parser =
        text -> {
          try {
            double number =
                type == Type.INTEGER ? Integer.parseInt(text) : new BigDecimal(text).doubleValue();
            if (number >= (double) min && number <= (double) max) {
              return type == Type.INTEGER ? Integer.toString((int) number) : text;
            }
          } catch (NumberFormatException e) {
            // The message below fits this fault too.
          }
          throw isNot(text, kind + " from " + range);
        };
    return new Rule(type, range, List.of(), min, max, parser);
  }

  private static IllegalArgumentException isNot(String text, String wanted) {
    return new IllegalArgumentException(SafeText.quote(text) + " is not " + wanted + ".");
  }

  /** Whether a value counts as given. A blank one does not, unless the key takes a character. */
  public boolean isSet(@Nullable String value) {
    return value != null && !(type == Type.CHARACTER ? value.isEmpty() : value.isBlank());
  }

  /**
   * Checks a value and returns its plain spelling. White space around it does not count.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  public String check(String value) {
    return parser.apply(type == Type.CHARACTER && value.isBlank() ? value : value.strip());
  }
}
