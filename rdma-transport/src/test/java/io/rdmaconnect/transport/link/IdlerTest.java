package io.rdmaconnect.transport.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.LinkSettings.Idle;
import org.junit.jupiter.api.Test;

class IdlerTest {
  private static final long MICROSECOND = 1000;

  @Test
  void aLinkDozesBetweenAFastSendersStepsAndSleepsOnceItStops() {
    var idler = new Idler(Idle.BACKOFF, true, 0);

    assertThat(idler.pause(20 * MICROSECOND)).isFalse();
    assertThat(idler.shouldDoze(1000 * MICROSECOND)).isTrue();
    assertThat(idler.shouldDoze(3000 * MICROSECOND)).isFalse();
    idler.worked(3000 * MICROSECOND);
    assertThat(idler.shouldDoze(4000 * MICROSECOND)).isTrue();
  }

  @Test
  void theOtherStrategiesNeverDoze() {
    assertThat(new Idler(Idle.SLEEP, true, 0).shouldDoze(MICROSECOND)).isFalse();
    assertThat(new Idler(Idle.SPIN, true, 0).pause(1_000_000 * MICROSECOND)).isTrue();
  }
}
