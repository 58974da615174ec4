package io.rdmaconnect.transport.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WallClockTest {
  private static final long START = 1_700_000_000_000_000_000L;

  private long monotonic = -5_000_000_000L;
  private long offset = START;
  private int preciseReadings;

  @ParameterizedTest
  @ValueSource(longs = {0, 300_000, -300_000, 3_600_000_000_000L, -3_600_000_000_000L})
  void followsAStepOfTheSystemsClockAndOtherwiseLeavesItAlone(long step) {
    var clock = new WallClock(() -> monotonic, () -> (monotonic + offset) / 1_000_000, this::read);
    offset += step;
    for (int i = 0; i < 1000; i++) {
      monotonic += 1_037_000;
      var _ = clock.epochNanos(monotonic);
    }

    assertThat(clock.epochNanos(monotonic)).isEqualTo(monotonic + START + step);
    assertThat(preciseReadings).isEqualTo(step == 0 ? 1 : 2);
  }

  private Instant read() {
    preciseReadings++;
    return Instant.EPOCH.plusNanos(monotonic + offset);
  }
}
