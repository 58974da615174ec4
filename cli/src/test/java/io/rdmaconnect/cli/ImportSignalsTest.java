package io.rdmaconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;
import org.junit.jupiter.api.Test;
import java.nio.file.Path;
import java.util.Objects;
import java.io.IOException;
import java.nio.file.Files;
import com.fasterxml.jackson.databind.json.JsonMapper;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
/** What {@code import-villas} makes of whatever lies between a model and its link. */
class ImportSignalsTest {
private static final String CAST = "hooks = ({ type = \"cast\", signal = \"step\", new_type = \"integer\" })";

@TempDir Path folder;

@ParameterizedTest
@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    CAST | in = "model"                                    |      | f:float,step:integer | which feeds it
         | in = "model", CAST                              |      | f:float,step:integer | which feeds it
         | in = "model"                                    | CAST | f:float,step:integer | which feeds it
         | in = "model", hooks = ("print", "stats")        |      | f:float,step:float   | which feeds it
         | in = "model", hooks = ({ type = "average" })    |      |                      | The hook average of its path
         | in = "model.data[1]"                            |      |                      | picked or joined from model.data[1]
    CAST | in = "model"  | signals = "2f"                         | 2f                   | Its path gives it f:float,step:integer
    """)
void theListFollowsTheHooksOrANoteNamesWhatItCannotFollow(String modelsIn, String path, String linksOut, String signals, String note) throws IOException {
Path file = Files.writeString(folder.resolve("rig.conf"), """
    nodes = {
      model = { type = "file", in = { signals = ({ name = "f" }, { name = "step" }), %s } }
      link = { type = "infiniband", in = { address = "192.0.2.2:1" }, out = { address = "192.0.2.1:1", %s } }
    }
    paths = ({ out = "link", %s })
    """.formatted(Objects.toString(modelsIn, ""), Objects.toString(linksOut, ""), path).replace("CAST", CAST));

Invocation command = Invocation.start("import-villas ?", file).exits(0);

assertThat(new JsonMapper().readTree(command.out()).at("/0/config/signals").textValue()).isEqualTo(signals);
assertThat(command.err()).contains(note);
assertThat(command.err().contains("taken as a float")).isEqualTo(signals == null);
}

@Test
void aNodeThatNeedsAnUnsetVariableIsRefusedByItsName() throws IOException {
Path file = Files.writeString(folder.resolve("rig.conf"), "nodes = { link = { type = \"infiniband\", in = { address = \"${RDMA_TEST_UNSET}:1\" } } }");

assertThat(Invocation.start("import-villas ?", file).exits(1).err()).contains("Cannot import link: It needs RDMA_TEST_UNSET");
}
}
