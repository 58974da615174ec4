package io.rdmaconnect.lab.machine;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A program to start. Its words reach it as they are, with no shell expansion.
 *
 * @param name names its log files and stands in error messages
 */
public record Command(
    String name, List<String> words, Map<String, String> environment, Path input) {
  /** Each word stands for its text, and a collection for the text of its elements. */
  public static Command of(String name, Object... words) {
    return new Command(name, flatten(words), Map.of(), Path.of("/dev/null"));
  }

  public Command named(String newName) {
    return new Command(newName, words, environment, input);
  }

  /** Adds arguments at the end. */
  public Command with(Object... arguments) {
    return new Command(name, flatten(words, flatten(arguments)), environment, input);
  }

  /** Starts the program through a wrapper, which must {@code exec} it for signals to reach it. */
  public Command under(Object... wrapper) {
    return new Command(name, flatten(flatten(wrapper), words), environment, input);
  }

  public Command env(String variable, Object value) {
    Map<String, String> extended = new TreeMap<>(environment);
    extended.put(variable, value.toString());
    return new Command(name, words, extended, input);
  }

  public Command reading(Path standardInput) {
    return new Command(name, words, environment, standardInput);
  }

  /** Gives the program a terminal of this size. All that it draws there is standard output. */
  public Command onTerminal(int columns, int rows) {
    String line = "stty cols %d rows %d && exec %s".formatted(columns, rows, commandLine());
    List<String> script = List.of("script", "--quiet", "--return", "--command", line, "/dev/null");
    return new Command(name, script, environment, input).env("SHELL", "/bin/sh");
  }

  /** A bash script that becomes the program. It stays with the logs, to repeat a run by hand. */
  String script(Path output, Path errors) {
    return "exec <%s >%s 2>%s\ncd %s || exit\n%sexec -- %s\n"
        .formatted(
            quote(input.toAbsolutePath()),
            quote(output),
            quote(errors),
            quote(Path.of("").toAbsolutePath()),
            environment.entrySet().stream()
                .map(variable -> "export " + quote(variable) + "\n")
                .collect(joining()),
            commandLine());
  }

  private String commandLine() {
    return words.stream().map(Command::quote).collect(joining(" "));
  }

  private static String quote(Object word) {
    return "'" + word.toString().replace("'", "'\\''") + "'";
  }

  private static List<String> flatten(Object... words) {
    return Arrays.stream(words)
        .flatMap(word -> word instanceof Collection<?> many ? many.stream() : Stream.of(word))
        .map(Object::toString)
        .toList();
  }
}
