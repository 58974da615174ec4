package io.rdmaconnect.common;

import java.util.regex.Pattern;

/** Matches a name against a pattern in which * is any text and ? is one character. */
public final class Glob {
  private Glob() {}

  public static boolean matches(String glob, String name) {
    var regex = new StringBuilder();
    for (String part : glob.splitWithDelimiters("[*?]", -1)) {
      regex.append(part.equals("*") ? ".*" : part.equals("?") ? "." : Pattern.quote(part));
    }
    return name.matches(regex.toString());
  }
}
