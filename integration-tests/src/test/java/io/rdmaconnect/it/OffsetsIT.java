package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.kafka.ConnectClient.Response;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@On(Link.SHM)
class OffsetsIT extends LabTest {
  private final String address = link.freeAddress();

  @Test
  void restReadsAltersAndResetsTheOffsetsOfARingSource() {
    Connector source = create(ringSource(topics().create(name), address));
    send(address, "--stream", "rig", "--count", 1000).awaitSuccess();

    JsonNode stored =
        Wait.patiently("the offset is stored")
            .until(
                () -> offsets(source).path(0), each -> each.at("/offset/position").asInt() == 1000);
    long run = stored.at("/offset/run").longValue();
    assertThat(stored.at("/partition/stream").asText()).isEqualTo("rig");
    assertThat(topics().read(name, 1).getFirst().header("rdma.run")).contains(Long.toString(run));

    source.stop();
    Response refused = alter(Map.of("run", run, "position", -1));
    assertThat(refused.isSuccess()).isFalse();
    assertThat(refused.body().path("message").asText()).contains("position");
    assertThat(alter(Map.of("run", run, "position", 400)).isSuccess()).isTrue();
    assertThat(offsets(source).at("/0/offset/position").asInt()).isEqualTo(400);

    source.call("DELETE", "/offsets", null);
    assertThat(offsets(source)).isEmpty();

    source.resume();
    send(address, "--stream", "rig", "--count", 10).awaitSuccess();
    List<TopicRecord> records = topics().read(name, 1010);
    Samples.assertGenerated(records.subList(1000, records.size()), 10);
  }

  @Test
  void aSinkSendsAgainFromAnAlteredOffset() {
    topics().write(Samples.records(topics().create(name), 100));
    Connector sink = create(ringSink(name, address));
    receive(address, "--count", 100).awaitSuccess();
    topics().awaitCommittedOffset(name, name, 100);

    sink.stop();
    Map<String, Object> partition = Map.of("kafka_topic", name, "kafka_partition", 0);
    sink.call("PATCH", "/offsets", change(partition, Map.of("kafka_offset", 90)));
    sink.resume();

    Samples.assertEach(
        jsonLines(receive(address, "--count", 10).awaitSuccess().outputFile()),
        10,
        Samples::describe,
        n -> Samples.expectedLine(name, 0, 90 + n, 90 + n));
  }

  private static JsonNode offsets(Connector connector) {
    return connector.call("GET", "/offsets", null).required("offsets");
  }

  private Response alter(Map<String, Object> offset) {
    String path = "/connectors/" + name + "/offsets";
    return worker().rest().request("PATCH", path, change(Map.of("stream", "rig"), offset));
  }

  private static Object change(Map<String, Object> partition, Map<String, Object> offset) {
    return Map.of("offsets", List.of(Map.of("partition", partition, "offset", offset)));
  }
}
