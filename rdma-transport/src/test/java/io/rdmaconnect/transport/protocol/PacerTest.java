package io.rdmaconnect.transport.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.OutboundRecord;
import org.junit.jupiter.api.Test;

class PacerTest {
  private static final long MILLI = 1_000_000;
  private static final long NONE = OutboundRecord.NO_TIMESTAMP;

  @Test
  void waitsOutTheStartDelayAndSaysForHowLong() {
    Pacer pacer = pacer("rdma.send.start.delay.ms=1000");

    assertThat(pacer.admit(400 * MILLI, NONE)).isFalse();
    assertThat(pacer.idleNanos(400 * MILLI)).isEqualTo(600 * MILLI);
    assertThat(pacer.admit(1000 * MILLI, NONE)).isTrue();
  }

  @Test
  void keepsTheRateThroughLateWakeUpsButSavesUpNoBurstInAPause() {
    Pacer pacer = pacer("rdma.send.rate.limit=1000");
    int sent = 0;
    for (long now = 0; now <= 999 * MILLI; now += 3 * MILLI) {
      sent += drain(pacer, now);
    }

    assertThat(sent).isEqualTo(1000);
    assertThat(drain(pacer, 60_000 * MILLI)).isEqualTo(11);
  }

  @Test
  void replaysAMultipleOfThePaceAndGoesOnAtThatPaceAfterAStepOfTheClock() {
    Pacer pacer = pacer("replay.speed=4");

    assertThat(pacer.admit(5 * MILLI, 7000 * MILLI)).isTrue();
    assertThat(pacer.admit(104 * MILLI, 7400 * MILLI)).isFalse();
    assertThat(pacer.admit(105 * MILLI, 7400 * MILLI)).isTrue();
    assertThat(pacer.admit(105 * MILLI, 7300 * MILLI)).as("a little out of order").isTrue();
    assertThat(pacer.admit(105 * MILLI, 0)).isTrue();
    assertThat(pacer.admit(204 * MILLI, 400 * MILLI)).isFalse();
    assertThat(pacer.admit(205 * MILLI, 400 * MILLI)).isTrue();
    assertThat(pacer.admit(205 * MILLI, 3_600_000 * MILLI)).isTrue();
    assertThat(pacer.admit(304 * MILLI, 3_600_400 * MILLI)).isFalse();
  }

  private static int drain(Pacer pacer, long now) {
    int sent = 0;
    while (pacer.admit(now, NONE)) {
      sent++;
    }
    return sent;
  }

  private static Pacer pacer(String key) {
    var pacer =
        new Pacer(LinkFixture.settings(Direction.OUTBOUND, "rdma.connect=rig:1", key).flow());
    pacer.start(0);
    return pacer;
  }
}
