package io.rdmaconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
  @ParameterizedTest
  @ValueSource(strings = {"up", "send", "receive", "convert", "import-villas", "doctor"})
  void eachCommandIsListedAndHasHelpWithAnExample(String command) {
    assertThat(Invocation.start("--help").exits(0).out()).contains("  " + command + " ");
    assertThat(Invocation.start("? --help", command).exits(0).out())
        .contains("Usage: rdma-connect " + command, "Example: rdma-connect " + command);
  }

  @Test
  void printsItsVersion() {
    assertThat(Invocation.start("--version").exits(0).out()).startsWith("rdma-connect ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                | Usage: rdma-connect
          recieve                                           | rdma-connect receive
          send                                              | Set --listen or --connect
          send --conect x                                   | --connect
          send --connect 127.0.0.1                          | has no port
          send --connect 127.0.0.1:1 --transport uc         | UC is not supported
          send --connect ./s --protocol send                | shm has no send protocol
          send --connect ./s -X rdma.ring.byte=4096         | Did you mean rdma.ring.bytes?
          send --connect ./s -X batch.size=4                | Did you mean rdma.batch.size?
          send --connect ./s -X rdma.batch.size=0           | rdma.batch.size: '0' is not
          send --connect ./s -X rdma.connect=./t            | set the same thing
          send --connect ./s --count -1                     | --count is -1
          send --connect ./s --rate NaN                     | --rate is NaN
          send --connect ./s --timeout soon                 | no number of seconds
          send --connect ./s --signals 3x                   | not a signal list
          send --connect ./s --input-format csv             | Add --input FILE
          send --multicast 192.0.2.1:1                      | no multicast address
          send --multicast 239.1.1.1:1 --transport rc       | Set --transport ud
          receive --listen ./s --format converter           | needs a Connect worker
          receive --listen ./s --format xml                 | is not one of
          receive --listen ./s --output /dev/null           | no regular file
          convert --from csv                                | --to
          convert --from bytes --to csv                     | holds no samples
          convert --from csv --to json -X format.bits=64    | has no such option
          convert --from raw --to csv --from-option bitz=64 | Did you mean format.bits?
          convert --to csv                                  | with --from
          convert --from csv --to comtrade                  | only export writes it
          convert --from csv --to csv --time-unit weeks     | --time-unit is 'weeks'
          convert --from csv --to csv --time-zone Mars      | --time-zone is 'Mars'
          convert --from csv --to csv --sample-rate 0       | --sample-rate is '0'
          convert --from json --to csv --columns 1          | --columns does not apply
          convert --from comtrade --to csv --time-unit ms   | --time-unit does not apply
          convert --from csv --to csv --signals \uFFFD:f         | LC_ALL=C.UTF-8
          convert --to csv --a\033[2J                       | '--a?[2J'
          send --connect ./s --time-column 1                | Add --input FILE
          doctor --transport shm                            | Add --connect
          """)
  void aWrongCommandLineGetsItsCauseAndStatusTwo(String words, String message) {
    Invocation command = Invocation.start(words).exits(2);

    assertThat(command.err()).contains(message).doesNotContain("Exception");
    assertThat(command.out()).isEmpty();
  }

  @Test
  void completionOffersCommandsOptionsAndTheirValues() throws Exception {
    String script = Invocation.start("completion").exits(0).out();

    assertThat(complete(script, "re")).containsExactly("receive", "replay");
    assertThat(complete(script, "receive --pl")).containsExactly("--plot");
    assertThat(complete(script, "send --transport s")).containsExactly("shm");
  }

  private static List<String> complete(String script, String typed) throws Exception {
    String driver =
        """
        COMP_LINE="rdma-connect %s"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_rdma-connect; printf '%%s\\n' "${COMPREPLY[@]}"
        """
            .formatted(typed);
    Process bash = new ProcessBuilder("bash", "-c", script + "\n" + driver).start();
    return bash.inputReader().lines().map(String::strip).toList();
  }
}
