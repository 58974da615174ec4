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
  private final TopicNames topics = new TopicNames();

  @ParameterizedTest
  @CsvSource({
    "lab.${stream}, rig-1, lab.rig-1",
    "lab.${stream}, fe80::1, lab.fe80__1",
    "lab.${stream}, ${stream}/é, lab.__stream___",
    "${stream}, __consumer_offsets, stream__consumer_offsets",
    "${stream}, .., stream..",
    ".${stream}, ., ._",
    "samples, a b, samples"
  })
  void makesANameLegal(String template, String stream, String topic) {
    assertThat(topics.resolve(template, stream)).isEqualTo(topic);
  }

  @Test
  void longNamesStayApart() {
    String stem = "x".repeat(254);

    assertThat(topics.resolve("${stream}", stem + "a"))
        .hasSize(249)
        .isNotEqualTo(topics.resolve("${stream}", stem + "b"));
  }

  @Test
  void namesThatKafkaWouldTakeForACollisionShareATopic() {
    assertThat(topics.resolve("${stream}", "rig.a")).isEqualTo("rig.a");
    assertThat(topics.resolve("${stream}", "rig_a")).isEqualTo("rig.a");
  }

  @Property(seed = "1")
  void kafkaTakesEveryResult(@ForAll String stream) {
    for (String template :
        List.of("${stream}", "${stream}.${stream}", "y".repeat(248) + "${stream}")) {
      String topic = topics.resolve(template, stream);

      assertThat(Topic.isValid(topic)).as(topic).isTrue();
      assertThat(topic).doesNotStartWith("_");
    }
  }
}
