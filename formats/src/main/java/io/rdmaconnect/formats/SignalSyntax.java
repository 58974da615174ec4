package io.rdmaconnect.formats;

import io.rdmaconnect.common.SafeText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The two written forms of a signal list. A backslash keeps the next character as it is. */
final class SignalSyntax {
  private static final int MAX_ENTRIES = 2 * Sample.MAX_VALUES;
  private static final Pattern COUNT = Pattern.compile("\\s*+(\\d*+)([fibcFIBC])");

  private SignalSyntax() {}

  static Signals parse(String text) {
    if (text.isBlank()) {
      return Signals.UNDECLARED;
    }
    return text.contains(":") ? parseList(text) : parseCounts(text.strip());
  }

  static FormatException tooMany() {
    return new FormatException(
        "A sample holds at most " + Sample.MAX_VALUES + " values. Split the signals over streams.");
  }

  private static Signals parseCounts(String text) {
    List<SignalType> types = new ArrayList<>();
    Matcher match = COUNT.matcher(text);
    for (int at = 0; at < text.length(); at = match.end()) {
      if (!match.region(at, text.length()).lookingAt()) {
        throw new FormatException(
            SafeText.quote(text)
                + " is not a signal list. Write counts of f, i, b and c, such as 3f2i1b, or a list"
                + " of name:type[:unit], such as voltage:float:V,closed:boolean.");
      }
      String digits = match.group(1);
      if (digits.length() > 9) {
        throw tooMany();
      }
      int count = digits.isEmpty() ? 1 : Integer.parseInt(digits);
      if (types.size() + count > Sample.MAX_VALUES) {
        throw tooMany();
      }
      types.addAll(Collections.nCopies(count, SignalType.named(match.group(2)).orElseThrow()));
    }
    if (types.isEmpty()) {
      throw new FormatException(
          SafeText.quote(text) + " lists no signal. Leave it empty for all floats.");
    }
    return Signals.unnamed(types);
  }

  private static Signals parseList(String text) {
    List<Signal> signals = new ArrayList<>();
    // Blank entries are allowed, but a peer's list must not take heap without limit.
    List<String> entries = split(text, ',', MAX_ENTRIES);
    if (entries.size() == MAX_ENTRIES) {
      throw tooMany();
    }
    for (String entry : entries) {
      if (!entry.isBlank()) {
        signals.add(parseEntry(entry));
      }
    }
    return Signals.of(signals);
  }

  private static Signal parseEntry(String entry) {
    List<String> parts = split(entry, ':', 3);
    Optional<SignalType> type =
        parts.size() < 2 ? Optional.empty() : SignalType.named(parts.get(1).strip());
    if (type.isEmpty()) {
      throw new FormatException(
          SafeText.quote(entry.strip())
              + " is not name:type[:unit], with the type float, integer, boolean or complex. Put a"
              + " backslash before a comma or colon in a name.");
    }
    String unit = parts.size() == 3 ? unescape(parts.get(2)) : "";
    return new Signal(unescape(parts.get(0)), type.get(), unit);
  }

  private static List<String> split(String text, char separator, int maxParts) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < text.length() && parts.size() < maxParts - 1; i++) {
      if (text.charAt(i) == '\\') {
        i++;
      } else if (text.charAt(i) == separator) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static String unescape(String text) {
    return text.replaceAll("(?s)\\\\(.)", "$1").strip();
  }

  private static String escape(String text) {
    return text.replaceAll("[\\\\,:]", "\\\\$0");
  }

  static String print(Signals signals) {
    if (signals.isNamed()) {
      return signals.list().stream().map(SignalSyntax::print).collect(Collectors.joining(","));
    }
    StringBuilder counts = new StringBuilder();
    int start = 0;
    for (int i = 1; i <= signals.size(); i++) {
      if (i == signals.size() || signals.type(i) != signals.type(start)) {
        counts.append(i - start).append(signals.type(start).word().charAt(0));
        start = i;
      }
    }
    return counts.toString();
  }

  private static String print(Signal signal) {
    String unit = signal.unit().isEmpty() ? "" : ":" + escape(signal.unit());
    return escape(signal.name()) + ":" + signal.type().word() + unit;
  }
}
