package io.rdmaconnect.cli.send;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
  private static final long MILLI = 1_000_000;

  @Test
  void lateWakeUpsDoNotAddUp() {
    var pace = new Pace(1000);
    long now = Long.MAX_VALUE - 5 * MILLI;
    long start = now;
    for (int sent = 0; sent <= 1000; sent++) {
      for (long wait; (wait = pace.take(now)) > 0; ) {
        now += wait + MILLI / 3;
      }
    }

    assertThat(now - start).isBetween(1000 * MILLI, 1001 * MILLI);
  }

  @Test
  void aLongStallIsFollowedByNoBurst() {
    var pace = new Pace(1000);
    pace.take(0);

    assertThat(pace.take(5000 * MILLI)).isZero();
    assertThat(pace.take(5000 * MILLI)).isEqualTo(MILLI);
  }
}
