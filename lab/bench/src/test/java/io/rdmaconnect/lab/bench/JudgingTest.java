package io.rdmaconnect.lab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.lab.bench.agent.Check;
import io.rdmaconnect.lab.bench.agent.Samples;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Series;
import io.rdmaconnect.lab.bench.report.Target;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A benchmark is worth only as much as its checks and its arithmetic. */
class JudgingTest {
  @Test
  void theReceiverRefusesAGapARepeatAndATornSample() {
    var check = new Check(Samples.USUAL_BYTES, false);
    take(check, 0, 0);

    assertThatThrownBy(() -> take(check, 2, 2)).hasMessageContaining("in place of 1");
    assertThatThrownBy(() -> take(check, 0, 0)).hasMessageContaining("in place of 1");
    assertThatThrownBy(() -> take(check, 1, 0)).hasMessageContaining("damaged");
    assertThat(check.count()).isEqualTo(1);
  }

  @Test
  void aLostDatagramIsNotCounted() {
    var check = new Check(Samples.USUAL_BYTES, true);
    take(check, 0, 0);
    take(check, 9, 9);

    assertThat(check.count()).isEqualTo(2);
    assertThatThrownBy(() -> take(check, 9, 9)).hasMessageContaining("in place of 10");
  }

  @Test
  void aTopicMustHoldEverySampleInOrder() {
    byte[] record =
        "[{\"sequence\":9,\"values\":[]},{\"sequence\":10,\"values\":[]}]".getBytes(UTF_8);

    assertThat(Encoding.JSON.check(record, 9)).isEqualTo(11);
    assertThatThrownBy(() -> Encoding.JSON.check(record, 8)).hasMessageContaining("in place of 8");

    byte[] block = "{\"sequence\":9,\"sample_count\":100,\"va\":[]}".getBytes(UTF_8);
    assertThat(Encoding.JSON.check(block, 9)).isEqualTo(109);
    assertThatThrownBy(() -> Encoding.JSON.check(block, 8)).hasMessageContaining("in place of 8");
  }

  @Test
  void theVerdictGoesByTheMedianOfTheRoundsRatios() {
    var product = new Series(List.of(180.0, 90.0, 180.0));
    var peer = new Series(List.of(200.0, 100.0, 100.0));
    var rate = new Comparison("work", "1/s", product, "peer", peer, Target.atLeast(0.95));
    var time = new Comparison("work", "ms", product, "peer", peer, Target.atMost(1));

    assertThat(rate.figures().median()).isEqualTo(0.9);
    assertThat(rate.verdict()).isEqualTo("MISSED");
    assertThat(time.verdict()).isEqualTo("met");
  }

  @Test
  void theIntervalHoldsTheTrueMedianInNineteenRunsOfTwenty() {
    var random = new Random(1);
    for (int rounds : new int[] {6, 9, 17, 30}) {
      int held = 0;
      for (int run = 0; run < 2000; run++) {
        var skewed =
            new Series(
                Stream.generate(() -> Math.exp(random.nextGaussian())).limit(rounds).toList());
        held += skewed.low() <= 1 && 1 <= skewed.high() ? 1 : 0;
      }
      assertThat(held).as("with %d rounds", rounds).isBetween(1880, 1960);
    }
  }

  @Test
  void roundsAreAddedOnlyWhileTheIntervalIsWide() {
    assertThat(roundsWithNoiseOf(0.05)).isEqualTo(6);
    assertThat(roundsWithNoiseOf(0.9)).isEqualTo(12);
  }

  @Test
  void aTargetForTheWholeIntervalIsMissedByItsLowerEnd() {
    var figures = new Series(List.of(0.99, 1.1, 1.1, 1.1, 1.1, 1.1));
    assertThat(Comparison.alone("work", "", figures, Target.atLeast(1)).verdict()).isEqualTo("met");
    assertThat(Comparison.alone("work", "", figures, Target.surelyAtLeast(1)).verdict())
        .isEqualTo("MISSED");
  }

  private static int roundsWithNoiseOf(double share) {
    int[] sign = {1};
    var rounds =
        new Rounds(
            Options.parse(List.of("--most-rounds", "12")),
            () -> Terms.NONE.with("rate", 1),
            () -> Terms.NONE.with("rate", 1 + share * (sign[0] *= -1)));
    return rounds.rate("work", "peer", Target.NONE).product().rounds().size();
  }

  @Test
  void rowsAreChosenByNameOrGroup() {
    assertThat(Options.parse(List.of("shm-rate", "formats")).rows())
        .containsExactly(Row.SHM_RATE, Row.CODECS);
    assertThat(Options.parse(List.of("--peer", "192.0.2.2")).rows()).isEqualTo(Row.named("verbs"));
    assertThatThrownBy(() -> Options.parse(List.of("--peer", "192.0.2.2", "idle")))
        .hasMessageContaining("Only the verbs rows");
    assertThatThrownBy(() -> Options.parse(List.of("rc"))).hasMessageContaining("no row");
  }

  private static void take(Check check, long sequence, double lastValue) {
    byte[] sample = Samples.create(Samples.USUAL_BYTES);
    Bytes.putLong(sample, 0, sequence);
    Bytes.putLong(sample, sample.length - Long.BYTES, Double.doubleToLongBits(lastValue));
    check.take(sample, 0, sample.length);
  }
}
