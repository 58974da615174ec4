package io.rdmaconnect.common;

import java.util.regex.Pattern;

/** Makes text from a user or a peer safe to put in a message, a log or a terminal. */
public final class SafeText {
  private static final int QUOTED_CHARS = 60;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private static final Pattern HIGH_CONTROL = Pattern.compile("[\\x7f-\\x9f]");

  private SafeText() {}

  /** Replaces control characters and line breaks with question marks. */
  public static String oneLine(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }

  /** Cuts the text to a length and puts it on one line. A tab shows as {@code \t}. */
  public static String shorten(String text, int maxChars) {
    String shown = text.length() > maxChars ? text.substring(0, maxChars) + "..." : text;
    return oneLine(shown.replace("\t", "\\t"));
  }

  /** Shortens the text and puts it in single quotes. */
  public static String quote(String text) {
    return "'" + shorten(text, QUOTED_CHARS) + "'";
  }

  /** Escapes, in finished JSON, the control characters that JSON itself lets stand. */
  public static String inJson(String json) {
    return HIGH_CONTROL
        .matcher(json)
        .replaceAll(found -> "\\\\u00" + Integer.toHexString(found.group().charAt(0)));
  }
}
