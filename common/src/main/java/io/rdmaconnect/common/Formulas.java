package io.rdmaconnect.common;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running a name as a formula. An apostrophe before it makes it text. */
public final class Formulas {
  private static final Pattern START = Pattern.compile("'*+\\s*+[=+\\-@]");

  private Formulas() {}

  public static String escape(String cell) {
    return START.matcher(cell).lookingAt() ? "'" + cell : cell;
  }

  /** Undoes {@link #escape}. */
  public static String unescape(String cell) {
    return cell.startsWith("'") && START.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }
}
