package io.rdmaconnect.lab.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HostTest {
  @AutoClose private final Workspace workspace = new Workspace("host test");
  private final Host host = new Host(workspace);

  @Test
  void wordsAndVariablesReachTheProgramAsTheyAre() {
    List<String> words = List.of("two words", "it's", "$HOME", "*", "", "a=b", "`id`");

    assertThat(host.run("printf", "%s\\n", words).lines()).containsExactlyElementsOf(words);
    assertThat(host.run(Command.of("env", "printenv", "WORD").env("WORD", "it's $HOME")))
        .isEqualTo("it's $HOME\n");
  }

  @Test
  void aFailureShowsTheStatusAndTheOutput() {
    assertThatThrownBy(() -> host.run("sh", "-c", "echo the cause >&2; exit 3"))
        .hasMessageContainingAll("status 3", "the cause");
  }

  @Test
  void aWaitEndsWithItsProgram() {
    Program program = host.start(Command.of("true", "true"));

    assertThatThrownBy(() -> program.awaitLog("ready")).hasMessageContaining("ended with status 0");
  }

  @Test
  void aProgramOnATerminalSeesItsSize() {
    assertThat(host.run(Command.of("stty", "stty", "size").onTerminal(101, 33))).contains("33 101");
  }

  @Test
  void aProgramOutlivesTheThreadThatStartedItButNotItsKilledJvm() {
    Program owner =
        host.start(
            Command.of("owner", Path.of(System.getProperty("java.home"), "bin", "java"))
                .with("-cp", System.getProperty("java.class.path"))
                .with("-Djava.io.tmpdir=" + workspace.directory("owner"))
                .with("-Dlab.checkout=" + Workspace.checkout(), Owner.class.getName()));
    long pid = Long.parseLong(owner.awaitLog("\\d+\n").output().strip());
    Wait.until("the program runs", () -> isSleeping(pid));

    owner.kill();

    Wait.until("the program ends", () -> !isSleeping(pid));
  }

  /** False for a zombie too, which lingers where the first process reaps none. */
  private static boolean isSleeping(long pid) {
    return ProcessHandle.of(pid)
        .flatMap(process -> process.info().command())
        .filter(command -> command.endsWith("sleep"))
        .isPresent();
  }

  static final class Owner {
    public static void main(String[] args) throws InterruptedException {
      Workspace workspace = new Workspace("host test owner");
      Thread.ofPlatform()
          .start(
              () ->
                  new Host(workspace)
                      .start(Command.of("sleep", "sh", "-c", "echo armed; exec sleep 600"))
                      .awaitLog("armed"))
          .join();
      Program program = workspace.programs().getFirst();
      System.out.println(program.pid());
      program.awaitExit();
    }

    private Owner() {}
  }
}
