package io.rdmaconnect.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RateLimitedLogTest {
  private final List<String> lines = new ArrayList<>();
  private final AtomicLong clock = new AtomicLong();
  private final RateLimitedLog log = new RateLimitedLog(lines::add, clock::get);

  @Test
  void aFloodMakesAFewLinesAndIsCounted() {
    for (int n = 0; n < 1000; n++) {
      log.warn(() -> "Bad.");
    }
    assertThat(lines).hasSize(5);

    clock.addAndGet(Duration.ofSeconds(10).toNanos());
    log.warn(() -> "Again.\nINFO forged");

    assertThat(lines.getLast())
        .isEqualTo("Again.?INFO forged (995 warnings like this were left out.)");
  }
}
