package io.rdmaconnect.connector.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TaskConfigsTest {
  @Test
  void splitsAddressesRoundRobin() {
    var config = Map.of("rdma.listen", "a:1, b:1,,c:1", "rdma.connect", "x:1", "topic", "t");

    assertThat(TaskConfigs.split(config, 2))
        .map(TaskConfigs::ownShare)
        .map(
            task ->
                tuple(
                    task.get("task.number"),
                    task.get("rdma.listen"),
                    task.get("rdma.connect"),
                    task.get("topic")))
        .containsExactly(tuple("0", "a:1,c:1", "x:1", "t"), tuple("1", "b:1", "", "t"));
  }

  @Test
  void aTaskFindsItsShareAgainWhenTheWorkerHasPutBackTheWholeValue() {
    var config = Map.of("rdma.listen", "a:1,b:1,c:1", "rdma.connect", "x:1");
    var second = new HashMap<>(TaskConfigs.split(config, 2).getLast());

    second.putAll(config);

    assertThat(TaskConfigs.ownShare(second))
        .containsEntry("rdma.listen", "b:1")
        .containsEntry("rdma.connect", "");
  }

  @Test
  void makesNoMoreTasksThanAddresses() {
    assertThat(TaskConfigs.split(Map.of("rdma.connect", "x:1,y:1"), 8)).hasSize(2);
    assertThat(TaskConfigs.split(Map.of("rdma.multicast.group", "233.252.0.1:1"), 8)).hasSize(1);
  }
}
