package io.rdmaconnect.cli.receive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SequencesTest {
  @Property(seed = "7", tries = 200)
  void countsEveryMissingSampleAcrossTheWrap(
      @ForAll List<@IntRange(min = 0, max = 5) Integer> losses) {
    var sequences = new Sequences(32);
    var metrics = new ReceiveMetrics();
    long sequence = (1L << 32) - 20;
    sequences.next(sequence, metrics);
    for (int lost : losses) {
      sequence += 1 + lost;
      assertThat(sequences.next(sequence & 0xFFFF_FFFFL, metrics)).isEqualTo(lost);
    }

    assertThat(metrics.missing).isEqualTo(losses.stream().mapToLong(lost -> lost).sum());
    assertThat(metrics.gaps).isEqualTo(losses.stream().filter(lost -> lost > 0).count());
    assertThat(metrics.repeats + metrics.restarts).isZero();
  }

  @Example
  void aLowerNumberIsARestartOnlyOnANewConnection() {
    var sequences = new Sequences(64);
    var metrics = new ReceiveMetrics();
    sequences.next(10, metrics);
    sequences.next(5, metrics);
    sequences.reconnected();
    sequences.next(5, metrics);
    sequences.next(6, metrics);

    assertThat(metrics.faults()).startsWith("0 gaps (0 missing), 1 repeats, 1 restarts");
  }
}
