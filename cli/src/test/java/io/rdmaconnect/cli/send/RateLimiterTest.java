package io.rdmaconnect.cli.send;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RateLimiterTest {
  private static final long MILLI = 1_000_000;

  @Test
  void lateWakeUpsDoNotAddUp() {
    var limiter = new RateLimiter(1000);
    long now = Long.MAX_VALUE - 5 * MILLI;
    long start = now;
    for (int sent = 0; sent <= 1000; sent++) {
      for (long wait; (wait = limiter.tryAcquire(now)) > 0; ) {
        now += wait + MILLI / 3;
      }
    }

    assertThat(now - start).isBetween(1000 * MILLI, 1001 * MILLI);
  }

  @Test
  void aLongStallIsFollowedByNoBurst() {
    var limiter = new RateLimiter(1000);
    limiter.tryAcquire(0);

    assertThat(limiter.tryAcquire(5000 * MILLI)).isZero();
    assertThat(limiter.tryAcquire(5000 * MILLI)).isEqualTo(MILLI);
  }
}
