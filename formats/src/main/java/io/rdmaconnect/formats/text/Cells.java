package io.rdmaconnect.formats.text;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a line of delimited text into cells. */
final class Cells {
  /** Stands for any run of spaces and tabs. */
  static final char BLANKS = ' ';

  private static final String SEPARATORS = ",;\t|";

  private static final Pattern BLANK_RUN = Pattern.compile("[ \t]+");
  private static final Pattern DECIMAL_COMMA_FIRST =
      Pattern.compile("\\s*+[-+]?\\d++,\\d[^,;\t|\"]*+([;\t|])\\s*+[^\\s,]");
  private static final CsvFactory CSV =
      CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();

  private Cells() {}

  /**
   * The first usual separator that is not in quotes or in a number, or {@link #BLANKS} if there is
   * none.
   */
  static char findSeparator(String line) {
    Matcher afterNumber = DECIMAL_COMMA_FIRST.matcher(line);
    if (afterNumber.lookingAt()) {
      return afterNumber.group(1).charAt(0);
    }
    boolean quoted = false;
    for (int i = line.length() - line.stripLeading().length(); i < line.length(); i++) {
      char c = line.charAt(i);
      quoted ^= c == '"';
      if (!quoted && SEPARATORS.indexOf(c) >= 0) {
        return c;
      }
    }
    return BLANKS;
  }

  /** The cells, without their quotes and the blanks around them. */
  static List<String> split(String line, char separator) {
    if (line.indexOf(0) >= 0) {
      throw new FormatException(
          "It holds a zero byte, as a crash can leave. Cut the damaged part, or check the format.");
    }
    String text = separator == BLANKS ? BLANK_RUN.matcher(line.strip()).replaceAll(" ") : line;
    CsvSchema schema = CsvSchema.emptySchema().withColumnSeparator(separator);
    try {
      try {
        return split(text, schema);
      } catch (JsonProcessingException strayQuote) {
        // A title may have one. In a sample, the quote then shows up as a bad number.
        List<String> cells = split(text, schema.withoutQuoteChar());
        cells.replaceAll(cell -> cell.replaceFirst("^\"([^\"]*)\"$", "$1"));
        return cells;
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static List<String> split(String line, CsvSchema schema) throws IOException {
    List<String> cells = new ArrayList<>();
    try (CsvParser csv = CSV.createParser(line)) {
      csv.setSchema(schema);
      csv.nextToken();
      while (csv.nextToken() == JsonToken.VALUE_STRING) {
        cells.add(csv.getText().strip());
        if (cells.size() > 2 * Sample.MAX_VALUES) {
          throw new FormatException("It has too many cells. Check the format and the separator.");
        }
      }
    }
    return cells;
  }

  /** How many cells there are, not counting empty ones at the end. */
  static int filled(List<String> cells) {
    int count = cells.size();
    while (count > 0 && cells.get(count - 1).isEmpty()) {
      count--;
    }
    return count;
  }

  /** Empty past the end. */
  static String at(List<String> cells, int index) {
    return index < cells.size() ? cells.get(index) : "";
  }

  static String firstFilled(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isEmpty()).findFirst().orElse("");
  }

  static boolean lookLikeSample(List<String> cells, char separator) {
    return (separator != BLANKS && CellParser.looksNumeric(at(cells, 0)))
        || areMostlyNumbers(cells);
  }

  /** Dates count too. */
  static boolean isNumber(String cell) {
    return CellParser.looksNumeric(cell) || TimeParser.looksLikeDate(cell);
  }

  static boolean hasNumbers(List<String> cells) {
    return cells.stream().anyMatch(Cells::isNumber);
  }

  static boolean areMostlyNumbers(List<String> cells) {
    return 2 * cells.stream().filter(CellParser::looksNumeric).count()
        > cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  /** Blanks split {@code time [ms]} in two. This joins a unit to the name before it. */
  static List<String> joinUnits(List<String> cells) {
    List<String> joined = new ArrayList<>();
    boolean afterName = false;
    for (String cell : cells) {
      boolean isUnit = cell.length() > 1 && !Units.bare(cell).equals(cell);
      joined.add(isUnit && afterName ? joined.removeLast() + " " + cell : cell);
      afterName = !isUnit;
    }
    return joined;
  }

  static String quoteIfNeeded(String text, char separator) {
    boolean plain = text.chars().noneMatch(c -> c == separator || c == '"');
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
