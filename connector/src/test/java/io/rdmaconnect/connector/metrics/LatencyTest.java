package io.rdmaconnect.connector.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LatencyTest {
  @Test
  void theLongestDelayFadesButTheSumStays() {
    var clock = new AtomicLong();
    var latency = new Latency(clock::get);
    latency.add(2_000_000_000L);
    latency.add(-5);

    clock.set(Duration.ofSeconds(90).toNanos());
    latency.add(500_000_000L);
    assertThat(latency.maxSeconds()).isEqualTo(2);

    clock.set(Duration.ofSeconds(121).toNanos());
    assertThat(latency.maxSeconds()).isEqualTo(0.5);

    clock.set(Duration.ofMinutes(5).toNanos());
    assertThat(latency.maxSeconds()).isZero();
    assertThat(latency.sumSeconds()).isEqualTo(2.5);
    assertThat(latency.count()).isEqualTo(3);
  }
}
