package io.rdmaconnect.connector.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LatencyMetricsTest {
  @Test
  void theLongestDelayFadesButTheSumStays() {
    var clock = new AtomicLong();
    var latency = new LatencyMetrics(clock::get);
    latency.addLatency(2_000_000_000L);
    latency.addLatency(-5);

    clock.set(Duration.ofSeconds(90).toNanos());
    latency.addLatency(500_000_000L);
    assertThat(latency.getLatencySecondsMax()).isEqualTo(2);

    clock.set(Duration.ofSeconds(121).toNanos());
    assertThat(latency.getLatencySecondsMax()).isEqualTo(0.5);

    clock.set(Duration.ofMinutes(5).toNanos());
    assertThat(latency.getLatencySecondsMax()).isZero();
    assertThat(latency.getLatencySecondsSum()).isEqualTo(2.5);
    assertThat(latency.getLatencyCount()).isEqualTo(3);
  }
}
