package io.rdmaconnect.transport.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class TimeOfDayTest {
  @Test
  void readsTheSameClockAsTheJdk() {
    var clock = new TimeOfDay();
    Instant before = Instant.now();
    Instant read = Instant.EPOCH.plusNanos(clock.epochNanos());

    assertThat(read).isBetween(before, Instant.now());
  }
}
