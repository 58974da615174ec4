package io.rdmaconnect.connector.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.internals.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicNamesTest {

  @ParameterizedTest
  @CsvSource({
    "lab.${stream}, rig-1, lab.rig-1",
    "lab.${stream}, fe80::1, lab.fe80__1",
    "lab.${stream}, ${stream}/é, lab.__stream___",
    "${stream}, __consumer_offsets, stream__consumer_offsets",
    "${stream}, .., stream__",
    ".${stream}, ., ._",
    "samples, a b, samples"
  })
  void makesANameLegal(String template, String stream, String topic) {
    assertThat(TopicNames.resolve(template, stream)).isEqualTo(topic);
  }

  @Test
  void longNamesStayApart() {
    String stem = "x".repeat(254);

    assertThat(TopicNames.resolve("${stream}", stem + "a"))
        .hasSize(249)
        .isNotEqualTo(TopicNames.resolve("${stream}", stem + "b"));
  }

  @ParameterizedTest
  @CsvSource({"rig.a, rig_a", "rig_a, rig_a", "192.0.2.1, 192.0.2.1", "192_0.2_1, 192-0-2-1"})
  void noTwoNamesGiveTopicsThatKafkaTakesForACollision(String stream, String topic) {
    assertThat(TopicNames.resolve("${stream}", stream)).isEqualTo(topic);
  }

  @Property(seed = "1")
  void kafkaTakesEveryResult(@ForAll String stream) {
    for (String template :
        List.of("${stream}", "${stream}.${stream}", "y".repeat(248) + "${stream}")) {
      String topic = TopicNames.resolve(template, stream);

      assertThat(Topic.isValid(topic)).as(topic).isTrue();
      assertThat(topic).doesNotStartWith("_");
    }
  }
}
