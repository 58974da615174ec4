package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Runs docs/tutorial.md as it is written, but for the addresses. */
@On(Link.SHM)
class TutorialIT extends LabTest {
  private final String page = TextFiles.read(Workspace.checkout().resolve("docs/tutorial.md"));

  private String blocks(String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }

  @Test
  void everyStepWorksAndTheQueryGivesWhatThePageShows() throws Exception {
    String rest = worker().rest().uri().getAuthority();
    Path folder = lab.workspace().directory("tutorial");
    String script =
        """
        set -euo pipefail
        cd '%s'
        rdma-connect() {
          case $1 in
            runs | export | replay) set -- "$@" --bootstrap-server %s ;;
          esac
          '%s' "$@"
        }
        """
                .formatted(folder, lab.broker().bootstrapServers(), lab.distribution().launcher())
            + blocks("sh")
                .replace("localhost:8083", rest)
                .replace("/tmp/lab.sock", link.freeAddress())
                .replace("/tmp/amplifier.sock", link.freeAddress());

    Program steps =
        start(
                Command.of("tutorial", "bash", writeFile("steps.sh", script))
                    .env("JAVA_HOME", System.getProperty("java.home")))
            .awaitSuccess();

    own(worker().rest().connector("tutorial"));
    assertThat(steps.output().lines().filter(line -> line.matches("fault-7 .* complete .* agrees")))
        .hasSize(3);
    assertThat(
            DuckDb.query(
                blocks("sql")
                    .replace("'fault.parquet'", "'" + folder.resolve("fault.parquet") + "'")))
        .containsExactly("97.5 2000");
    assertThat(page).contains("97.5");
    assertThat(TextFiles.read(folder.resolve("fault.svg")))
        .contains("grid.va", "feeder.closed", "battery.power");
    assertThat(folder.toFile().list()).contains("fault.grid.cfg", "fault.feeder.dat");
    assertThat(jsonLines(folder.resolve("played.jsonl"))).hasSize(4000);
  }
}
