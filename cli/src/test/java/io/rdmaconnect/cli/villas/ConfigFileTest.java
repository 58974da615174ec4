package io.rdmaconnect.cli.villas;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.assertThat;
import org.junit.jupiter.api.Test;
import java.nio.file.Path;
import java.util.Map;
import java.io.IOException;
import java.nio.file.Files;
import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.io.TempDir;
class ConfigFileTest {
@TempDir Path folder;

@Test
void variablesAreFilledInEveryTextAndUnsetOnesAreNamed() throws IOException {
var file = new ConfigFile(write("top.conf", "a = \"${HOST}:1\"; b = (\"${HOST}${NONE}\")"), Map.of("HOST", "x$1"));

assertThat(file.read()).hasToString("{\"a\":\"x$1:1\",\"b\":[\"x$1${NONE}\"]}");
assertThat(file.unset).containsExactly("NONE");
}

@Test
void aPatternIncludesEveryVisibleFileThatMatches() throws IOException {
write("bay2/rig.conf", "second = 2");
write("bay1/rig.conf", "first = 1");
write("bay1/.rig.conf", "not a config");

JsonNode read = new ConfigFile(write("top.conf", "@include \"${BAYS}/*.conf\""), Map.of("BAYS", "bay?")).read();

assertThat(read).hasToString("{\"first\":1,\"second\":2}");
}

@Test
void theListsOfSeveralFilesAreJoined() throws IOException {
write("p1.json", "[1]");
write("p2.json", "[2]");

assertThat(new ConfigFile(write("top.json", "{\"paths\": \"@include p*.json\"}"), Map.of()).read()).hasToString("{\"paths\":[1,2]}");
}

@Test
void aPatternThatMatchesNothingIsNamed() throws IOException {
var file = new ConfigFile(write("top.conf", "@include \"none/*.conf\""), Map.of());

assertThatThrownBy(file::read).hasMessageContaining("none/*.conf: there is no such file");
}

private Path write(String name, String text) throws IOException {
Files.createDirectories(folder.resolve(name).getParent());
return Files.writeString(folder.resolve(name), text);
}
}
