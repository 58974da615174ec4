package io.rdmaconnect.cli.plot;

/** The terminal control sequences that the view uses. */
final class Ansi {
  /** The alternate screen, with no cursor and no wrapping. */
  static final String ENTER = "\033[?1049h\033[?25l\033[?7l";

  static final String LEAVE = "\033[0m\033[?7h\033[?25h\033[?1049l";
  static final String HOME = "\033[H";
  static final String CLEAR_TO_LINE_END = "\033[K";
  static final String PLAIN = "\033[0m";

  static final int BOLD = 1;
  static final int RED = 31;
  static final int GREEN = 32;
  static final int YELLOW = 33;
  static final int BLUE = 34;
  static final int MAGENTA = 35;
  static final int CYAN = 36;
  static final int GREY = 90;

  private Ansi() {}

  static String colour(int code) {
    return "\033[" + code + "m";
  }

  static String paint(int code, String text) {
    return colour(code) + text + PLAIN;
  }
}
