package io.rdmaconnect.cli;

import io.rdmaconnect.cli.console.Console;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Prints the completion script for bash and zsh.")
record CompletionCommand(Console console) implements Callable<Integer> {

  @Override
  public Integer call() {
    console.print(AutoComplete.bash("rdma-connect", Commands.withAllCommands(console)));
    return 0;
  }
}
