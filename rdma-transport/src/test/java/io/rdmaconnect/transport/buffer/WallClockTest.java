package io.rdmaconnect.transport.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

class WallClockTest {
  private long nowNanos = -1L << 50;
  private final WallClock clock = new WallClock(() -> nowNanos);

  @Test
  void startsAtTheTimeOfDayAndThenFollowsTheMonotonicClock() {
    long before = systemNanos();
    long first = clock.epochNanos();
    assertThat(first).isBetween(before, systemNanos());

    nowNanos += 123_456_789;

    assertThat(clock.epochNanos()).isEqualTo(first + 123_456_789);
  }

  @Test
  void returnsToTheTimeOfDayWhenTheTwoClocksHaveComeApart() {
    var _ = clock.epochNanos();
    nowNanos += 3_600_000_000_000L;

    long before = systemNanos();
    assertThat(clock.epochNanos()).isBetween(before, systemNanos());
  }

  private static long systemNanos() {
    return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
  }
}
