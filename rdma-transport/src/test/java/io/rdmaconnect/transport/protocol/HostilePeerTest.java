package io.rdmaconnect.transport.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.spi.Greeting;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Seeded fuzzing. Any exception but a {@link LinkException} would stop a link, and fails these. */
class HostilePeerTest {
  private static final byte[] EDGES = {0, 1, 2, 7, 8, 127, -128, -1};

  @Test
  void damagedHandshakesAndRingsCostAtMostTheConnection() {
    Set<String> complaints = new HashSet<>();
    for (int seed = 0; seed < 4000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      SimulatedLink link = new SimulatedLink(1000);
      (seed % 3 == 0 ? link.wire.other() : link.wire).tampering = damage(random);
      Collector got = new Collector();
      got.partitions = List.of(new PartitionPosition("grid", 1, 2));
      for (int round = 0; round < 25 && link.faults.isEmpty(); round++) {
        link.sendBuffer.tryOffer(
            new OutboundRecord()
                .value(new byte[random.nextInt(6) == 0 ? 2000 : random.nextInt(9)])
                .key(new byte[2])
                .headers(List.of(new Header("h", new byte[1])))
                .origin("t", 0, round));
        try {
          link.round();
        } catch (AssertionError e) {
          // Damaged credit can overrun a receive queue, on which an adapter merely retries.
          assertThat(e).hasMessageContaining("found no receive");
          break;
        }
        link.receiveCursor.read(got, 100);
      }
      link.faults.forEach(fault -> complaints.add(fault.getMessage().replaceAll("-?\\d+", "N")));
    }

    assertThat(complaints).as("the guards that the damage reached").hasSizeGreaterThan(15);
  }

  @Test
  void aGreetingIsAcceptedOnlyIfItsSevenBytesAreRight() {
    Greeting ours = new Greeting(Protocol.RING, Direction.INBOUND);
    byte[] right = new Greeting(Protocol.RING, Direction.OUTBOUND).encode();
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 20_000; i++) {
      byte[] bytes = damage(random).apply(Arrays.copyOf(right, 1 + random.nextInt(20)));

      boolean intact = bytes.length >= 8 && Arrays.equals(bytes, 0, 7, right, 0, 7);
      assertThat(ours.mismatch(bytes) == null).isEqualTo(intact);
      assertThat(String.valueOf(Greeting.refusalIn(bytes))).doesNotContainPattern("\\p{Cntrl}");
    }
  }

  private static UnaryOperator<byte[]> damage(SplittableRandom random) {
    return bytes -> {
      if (random.nextInt(5) == 0) {
        int at = random.nextInt(Math.min(bytes.length, 80));
        bytes[at] = random.nextBoolean() ? EDGES[random.nextInt(8)] : (byte) random.nextInt();
      }
      return bytes;
    };
  }
}
