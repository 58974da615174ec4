package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.common.SafeText;
import java.util.Locale;

/** Prints each finding as it is made, and counts the problems. */
final class Report {
  private final Console console;
  private int problems;

  Report(Console console) {
    this.console = console;
  }

  void add(Finding finding) {
    problems += finding.isProblem() ? 1 : 0;
    String level = finding.level().name();
    String label = finding.isProblem() ? level : level.toLowerCase(Locale.ROOT);
    for (String line : (finding.subject() + ": " + finding.text()).lines().toList()) {
      console.print("%-8s %s\n".formatted(label, SafeText.oneLine(line)));
      label = "";
    }
  }

  int problems() {
    return problems;
  }

  void finish() {
    console.print(
        switch (problems) {
          case 0 -> "Found no problem.\n";
          case 1 -> "Found 1 problem.\n";
          default -> "Found " + problems + " problems.\n";
        });
  }
}
