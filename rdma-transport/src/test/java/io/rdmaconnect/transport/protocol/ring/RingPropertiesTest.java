package io.rdmaconnect.transport.protocol.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.protocol.SimulatedLink;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RingPropertiesTest {
  @Example
  void carriesEveryLengthFromNoneToThreeRings() {
    assertCarries(IntStream.rangeClosed(0, 3 * SimulatedLink.RING_BYTES).boxed().toList(), 4, 1);
  }

  @Example
  void carriesLengthsAroundTheFragmentSize() {
    int fragment = (256 << 10) - 32;
    assertCarries(
        List.of(fragment - 1, 0, fragment, fragment + 1, 5, 3 * fragment + 96, 1_000_000), 4, 1);
  }

  @Property(seed = "11", tries = 300)
  void wrapsAroundAtAnyOffset(
      @ForAll @Size(min = 30, max = 200) List<@IntRange(max = 1200) Integer> lengths,
      @ForAll @IntRange(min = 1, max = 16) int writeSlots,
      @ForAll long seed) {
    assertCarries(lengths, writeSlots, seed);
  }

  @Property(seed = "12", tries = 100)
  void stopsWhenCreditRunsOutAndGoesOnWhenItReturns(
      @ForAll @IntRange(max = 900) int length,
      @ForAll @IntRange(min = 1, max = 16) int writeSlots) {
    SimulatedLink link = new SimulatedLink(writeSlots);
    Collector got = new Collector();
    welcome(link, got);
    got.acknowledges = false;
    int offered = 0;
    while (link.sendBuffer.tryOffer(new OutboundRecord().value(value(offered, length)))) {
      offered++;
    }

    for (int round = 0; round < 200; round++) {
      link.round();
    }
    long sent = link.sendCursor.position();
    assertThat(sent).as("held back by a full buffer and ring").isPositive().isLessThan(offered);
    assertThat(link.sendCursor.stalls()).isPositive();

    for (int round = 0; round < 400; round++) {
      link.receiveCursor.read(got, 100);
      link.round();
    }
    assertThat(got.records).as("credit needs no acknowledgement").hasSize(offered);
    assertThat(link.sendBuffer.acknowledged()).as("credit is no acknowledgement").isZero();
    assertThat(link.faults).isEmpty();
  }

  @Example
  void takesWhatIsInTheRingWhenTheSenderDies() {
    SimulatedLink link = new SimulatedLink(8);
    Collector got = new Collector();
    welcome(link, got);
    for (int i = 0; i < 4; i++) {
      link.sendBuffer.tryOffer(new OutboundRecord().value(value(i, 900)));
      link.stepSender();
    }
    link.wire.deliverAll();
    link.wire.other().cut();

    link.stepReceivers();
    link.stepReceivers();
    link.receiveCursor.read(got, 100);

    assertThat(got.records).hasSize(4);
    assertThat(got.endings).hasSize(1);
  }

  private static void welcome(SimulatedLink link, Collector got) {
    for (int round = 0; round < 3; round++) {
      link.round();
      link.receiveCursor.read(got, 1);
    }
  }

  private static void assertCarries(List<Integer> lengths, int writeSlots, long seed) {
    SimulatedLink link = new SimulatedLink(writeSlots);
    Random random = new Random(seed);
    Collector got = new Collector();
    int offered = 0;
    int checked = 0;
    for (int round = 0; link.sendBuffer.acknowledged() < lengths.size(); round++) {
      assertThat(round).as("rounds").isLessThan(100 + 50 * lengths.size());
      for (int burst = random.nextInt(8); burst > 0 && offered < lengths.size(); burst--) {
        var record = new OutboundRecord().value(value(offered, lengths.get(offered)));
        offered += link.sendBuffer.tryOffer(record) ? 1 : 0;
      }
      link.round();
      link.receiveCursor.read(got, random.nextInt(8));
      for (Collector.Got record : got.records) {
        assertThat(record.position()).isEqualTo(checked);
        assertThat(record.value()).isEqualTo(value(checked, lengths.get(checked++)));
      }
      got.records.clear();
    }
    assertThat(checked).isEqualTo(lengths.size());
    assertThat(link.faults).isEmpty();
  }

  static byte[] value(long position, int length) {
    byte[] value = new byte[length];
    for (int i = 0; i < length; i++) {
      value[i] = (byte) (position * 31 + i + i / 251);
    }
    return value;
  }
}
