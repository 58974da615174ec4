package io.rdmaconnect.cli.doctor;

/** The result of one check. A warning or a problem names its cause and its remedy. */
record Finding(Level level, String subject, String text) {
  enum Level {
    OK,
    WARNING,
    PROBLEM
  }

  static Finding ok(String subject, String text) {
    return new Finding(Level.OK, subject, text);
  }

  static Finding warning(String subject, String causeAndRemedy) {
    return new Finding(Level.WARNING, subject, causeAndRemedy);
  }

  static Finding problem(String subject, String causeAndRemedy) {
    return new Finding(Level.PROBLEM, subject, causeAndRemedy);
  }

  boolean isProblem() {
    return level == Level.PROBLEM;
  }
}
