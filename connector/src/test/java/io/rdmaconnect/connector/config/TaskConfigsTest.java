package io.rdmaconnect.connector.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class TaskConfigsTest {
  @Test
  void splitsAddressesRoundRobin() {
    var config = Map.of("rdma.listen", "a:1, b:1,,c:1", "rdma.connect", "x:1", "topic", "t");

    assertThat(TaskConfigs.split(config, 2))
        .containsExactly(
            Map.of(
                "rdma.listen", "a:1,c:1", "rdma.connect", "x:1", "topic", "t", "task.number", "0"),
            Map.of("rdma.listen", "b:1", "rdma.connect", "", "topic", "t", "task.number", "1"));
  }

  @Test
  void makesNoMoreTasksThanAddresses() {
    assertThat(TaskConfigs.split(Map.of("rdma.connect", "x:1,y:1"), 8)).hasSize(2);
    assertThat(TaskConfigs.split(Map.of("rdma.multicast.group", "233.252.0.1:1"), 8)).hasSize(1);
  }
}
