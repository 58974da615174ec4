package io.rdmaconnect.it;

import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.opentest4j.TestAbortedException;

/** Prints a line for each test, and for a failed one the end of each log written meanwhile. */
final class LogsOnFailure implements BeforeEachCallback, AfterTestExecutionCallback {
  private static final int LINES = 25;

  private long startMillis;

  @Override
  public void beforeEach(ExtensionContext context) {
    startMillis = System.currentTimeMillis();
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    Throwable failure = context.getExecutionException().orElse(null);
    String outcome =
        switch (failure) {
          case null -> "passed";
          case TestAbortedException skipped -> "SKIPPED: " + skipped.getMessage();
          default -> "FAILED\n" + recentLogs(Link.of(context.getRequiredTestClass()));
        };
    System.out.printf(
        "%5.1f s %s %s %s%n",
        (System.currentTimeMillis() - startMillis) / 1000.0,
        context.getRequiredTestClass().getSimpleName(),
        context.getDisplayName(),
        outcome);
  }

  private String recentLogs(Link link) {
    List<Program> programs = link.lab().workspace().programs();
    StringBuilder logs = new StringBuilder();
    for (Path log :
        programs.stream()
            .flatMap(each -> Stream.of(each.outputFile(), each.errorFile()))
            .toList()) {
      if (log.toFile().lastModified() >= startMillis) {
        logs.append(TextFiles.tail(log, LINES));
      }
    }
    return logs.toString();
  }
}
