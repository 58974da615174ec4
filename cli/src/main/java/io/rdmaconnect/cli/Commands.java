package io.rdmaconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.convert.ConvertCommand;
import io.rdmaconnect.cli.doctor.DoctorCommand;
import io.rdmaconnect.cli.export.ExportCommand;
import io.rdmaconnect.cli.receive.ReceiveCommand;
import io.rdmaconnect.cli.replay.ReplayCommand;
import io.rdmaconnect.cli.runs.RunsCommand;
import io.rdmaconnect.cli.send.SendCommand;
import io.rdmaconnect.cli.status.StatusCommand;
import io.rdmaconnect.cli.up.UpCommand;
import io.rdmaconnect.cli.villas.ImportCommand;
import io.rdmaconnect.cli.watch.WatchCommand;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.transport.LinkException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the subcommand, runs it, and turns its failure into a message and an exit status. */
@Command(
    name = "rdma-connect",
    description =
        "The other end of any link of the RDMA connectors, and a reader of what they record.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    sortOptions = false,
    abbreviateSynopsis = true,
    versionProvider = Commands.Version.class)
final class Commands {
  private static final List<String> NAMES =
      List.of(
          "up",
          "send",
          "receive",
          "runs",
          "export",
          "replay",
          "watch",
          "status",
          "convert",
          "import-villas",
          "doctor",
          "completion");

  private Commands() {}

  static int run(Console console, String... args) {
    for (String argument : args) {
      // Java puts this character in place of each byte that the locale's encoding lacks.
      if (argument.contains("\uFFFD")) {
        console.say(
            "rdma-connect: %s is not text in this locale's encoding. Write it in UTF-8, and set LC_ALL=C.UTF-8."
                .formatted(SafeText.quote(argument)));
        return Failure.USAGE;
      }
    }
    // Reading a command's annotations is most of the start-up, so read only the one that runs.
    boolean oneSuffices = args.length > 0 && NAMES.contains(args[0]);
    CommandLine line = commandLine(console, oneSuffices ? List.of(args[0]) : NAMES);
    if (args.length == 0) {
      line.usage(console.err());
      return Failure.USAGE;
    }
    return line.execute(args);
  }

  static CommandLine withAllCommands(Console console) {
    return commandLine(console, NAMES);
  }

  private static CommandLine commandLine(Console console, List<String> names) {
    var line = new CommandLine(new Commands());
    for (String name : names) {
      line.addSubcommand(name, command(name, console));
    }
    return line.setOut(new PrintWriter(console.out(), true, UTF_8))
        .setErr(new PrintWriter(console.err(), true, UTF_8))
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((fault, _) -> explainUsage(fault))
        .setExecutionExceptionHandler((fault, _, _) -> explain(fault, console));
  }

  private static Callable<Integer> command(String name, Console console) {
    return switch (name) {
      case "up" -> new UpCommand(console);
      case "send" -> new SendCommand(console);
      case "receive" -> new ReceiveCommand(console);
      case "runs" -> new RunsCommand(console);
      case "export" -> new ExportCommand(console);
      case "replay" -> new ReplayCommand(console);
      case "watch" -> new WatchCommand(console);
      case "status" -> new StatusCommand(console);
      case "convert" -> new ConvertCommand(console);
      case "import-villas" -> new ImportCommand(console);
      case "doctor" -> new DoctorCommand(console);
      case "completion" -> new CompletionCommand(console);
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static int explainUsage(ParameterException fault) {
    CommandLine line = fault.getCommandLine();
    line.getErr().println("rdma-connect: " + SafeText.oneLine(String.valueOf(fault.getMessage())));
    UnmatchedArgumentException.printSuggestions(fault, line.getErr());
    line.getErr().println("See '" + line.getCommandSpec().qualifiedName() + " --help'.");
    return Failure.USAGE;
  }

  private static int explain(Exception fault, Console console) throws Exception {
    if (!(fault instanceof Failure || fault instanceof LinkException)) {
      throw fault;
    }
    String.valueOf(fault.getMessage())
        .lines()
        .forEach(line -> console.say("rdma-connect: " + line));
    return fault instanceof Failure failure ? failure.status() : Failure.FAILED;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Commands.class.getPackage().getImplementationVersion();
      return new String[] {"rdma-connect " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
