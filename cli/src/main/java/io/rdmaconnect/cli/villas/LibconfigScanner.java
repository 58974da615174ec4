package io.rdmaconnect.cli.villas;

import io.rdmaconnect.cli.console.Failure;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tokens of a libconfig file. Each call first skips spaces and comments. */
final class LibconfigScanner {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{Nd}_+.*-]+");

  private final String fileName;
  private final String text;
  private int position;

  LibconfigScanner(String fileName, String text) {
    this.fileName = fileName;
    this.text = text;
  }

  boolean atEnd() {
    skipBlanks();
    return position == text.length();
  }

  boolean at(String token) {
    skipBlanks();
    return text.startsWith(token, position);
  }

  boolean atString() {
    return at("\"");
  }

  boolean take(String token) {
    boolean found = at(token);
    position += found ? token.length() : 0;
    return found;
  }

  /** A name, a number or a boolean. */
  String word(String expectation) {
    skipBlanks();
    Matcher word = WORD.matcher(text).region(position, text.length());
    if (!word.lookingAt()) {
      throw expected(expectation);
    }
    position = word.end();
    return word.group();
  }

  /** Strings that follow one another are one string, as in C. */
  String string() {
    if (!atString()) {
      throw expected("text in double quotes");
    }
    var value = new StringBuilder();
    while (take("\"")) {
      int start = position;
      while (!text.startsWith("\"", position)) {
        if (position + 1 >= text.length()) {
          position = start;
          throw fault("The text that starts here never ends. Add the closing quote.");
        }
        char next = text.charAt(position++);
        value.append(next == '\\' ? escaped() : next);
      }
      position++;
    }
    return value.toString();
  }

  Failure expected(String what) {
    return fault(
        "Expected %s, but found %s."
            .formatted(what, atEnd() ? "the end of the file" : "'" + text.charAt(position) + "'"));
  }

  Failure fault(String causeAndRemedy) {
    long line = 1 + text.chars().limit(position).filter(each -> each == '\n').count();
    return Failure.of(fileName + ", line " + line + ": " + causeAndRemedy);
  }

  private char escaped() {
    char code = text.charAt(position);
    if (code == 'x' && isHexDigit(position + 1) && isHexDigit(position + 2)) {
      position += 3;
      return (char) HexFormat.fromHexDigits(text, position - 2, position);
    }
    int known = "\"\\nrtf".indexOf(code);
    if (known < 0) {
      return '\\';
    }
    position++;
    return "\"\\\n\r\t\f".charAt(known);
  }

  private boolean isHexDigit(int index) {
    return index < text.length() && HexFormat.isHexDigit(text.charAt(index));
  }

  private void skipBlanks() {
    while (position < text.length()) {
      if (Character.isWhitespace(text.charAt(position))) {
        position++;
      } else if (text.startsWith("#", position) || text.startsWith("//", position)) {
        int end = text.indexOf('\n', position);
        position = end < 0 ? text.length() : end;
      } else if (text.startsWith("/*", position)) {
        int end = text.indexOf("*/", position + 2);
        if (end < 0) {
          throw fault("The comment that starts here never ends. Add */.");
        }
        position = end + 2;
      } else {
        return;
      }
    }
  }
}
