package io.rdmaconnect.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code rdma-connect} in a JVM of its own. Closing it kills it. */
final class Cli implements AutoCloseable {
  private static final Pattern COMMAND = Pattern.compile("^function _picocli_rdma-connect_?(\\w*)");
  private static final Pattern LIST =
      Pattern.compile(
          "^ *local (commands|flag_opts|arg_opts|\\w+_option_args)=([^#]*)(?:# (\\S+))?");

  private final Path output = Files.createTempFile("rdma-connect", ".txt");
  private final Process process;

  Cli(Object... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "io.rdmaconnect.cli.Main"));
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
  }

  /** Returns all that it printed. */
  String awaitSuccess() throws IOException, InterruptedException {
    boolean ended = process.waitFor(60, TimeUnit.SECONDS);
    String printed = Files.readString(output);
    assertThat(ended && process.exitValue() == 0).as("it succeeds, printing: %s", printed).isTrue();
    return printed;
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly();
    Files.delete(output);
  }

  /** Each command, flag and choice of a flag, as the shell's completion script has them. */
  static Set<String> flags() throws IOException, InterruptedException {
    Set<String> flags = new TreeSet<>();
    String command = "";
    try (var cli = new Cli("completion")) {
      for (String line : cli.awaitSuccess().lines().toList()) {
        Matcher start = COMMAND.matcher(line);
        Matcher list = LIST.matcher(line);
        if (start.find()) {
          command = ("rdma-connect " + start.group(1)).strip().replace("importv", "import-v");
        } else if (list.find()) {
          String form =
              switch (list.group(1)) {
                case "commands", "flag_opts" -> "%s";
                case "arg_opts" -> "%s VALUE";
                default -> list.group(3) + " %s";
              };
          for (MatchResult word :
              Pattern.compile("[\\w.-]+").matcher(list.group(2)).results().toList()) {
            flags.add(command + " " + form.formatted(word.group()));
          }
        }
      }
    }
    return flags;
  }
}
