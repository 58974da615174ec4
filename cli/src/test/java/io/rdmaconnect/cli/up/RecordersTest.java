package io.rdmaconnect.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.cli.options.ConnectorConfig;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordersTest {
  private static final Path SOCKET = Path.of("/srv/lab/source.sock");

  @Test
  void aHostWithAnActivePortGetsTheSameSourceOnItsFabric() {
    List<ConnectorConfig> both = Recorders.of(SOCKET, true, 7471);

    Map<String, String> differences = new HashMap<>(both.getLast().keys());
    differences.entrySet().removeAll(both.getFirst().keys().entrySet());
    assertThat(differences)
        .isEqualTo(
            Map.of("name", "lab-rdma", "rdma.transport", "rc", "rdma.listen", "0.0.0.0:7471"));
    assertThat(Recorders.of(SOCKET, false, 7471)).containsExactly(both.getFirst());
  }

  @ParameterizedTest
  @CsvSource({"/moved/from/source.sock, /srv/lab/source.sock", "/run/rig.sock, /run/rig.sock"})
  void aUsersChangesStayAndTheSocketFollowsItsFolder(String stored, String posted) {
    ConnectorConfig wanted = Recorders.of(SOCKET, false, 7471).getFirst();
    Map<String, String> changed = new HashMap<>(wanted.keys());
    changed.putAll(Map.of("topic", "bench.${stream}", "rdma.listen", stored));

    assertThat(Recorders.keepingChanges(wanted, changed).keys())
        .containsEntry("topic", "bench.${stream}")
        .containsEntry("rdma.listen", posted);
  }
}
