package io.rdmaconnect.connector.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.connector.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.connect.source.SourceRecord;

/** Frames that lie side by side go into a block by column, which must change no result. */
class SourceFollowersTest {
  private static final String[] BLOCKS = {
    "samples.layout=columns", "samples.linger.ms=60000", "runs.topic=runs"
  };
  private static final List<String> SIGNALS =
      List.of("", "u:float,tap:integer,on:boolean", "u:float,v:float,z:complex");

  private static byte[] frame(long sequence, long seconds, long nanos, Random random) {
    byte[] frame = new byte[48];
    random.nextBytes(frame);
    Bytes.putLong(frame, 0, sequence);
    Bytes.putLong(frame, 8, seconds);
    Bytes.putLong(frame, 16, nanos);
    frame[40] = (byte) (2 * random.nextInt(2));
    return frame;
  }

  /** Mostly a steady stream, with every kind of sequence and time that must end a block. */
  private static List<List<byte[]>> bursts(Random random) {
    List<List<byte[]>> bursts = new ArrayList<>();
    long sequence = random.nextBoolean() ? -100 : 5000;
    boolean isTimed = random.nextInt(5) > 0;
    for (int burst = 0; burst < 12; burst++) {
      List<byte[]> frames = new ArrayList<>();
      for (int left = 1 + random.nextInt(40); left > 0; left--) {
        long seconds = isTimed ? -1 : 0;
        long nanos = isTimed ? 1000L * (burst * 50 - left + 50) : 0;
        switch (random.nextInt(80)) {
          case 0 -> sequence += 3;
          case 1 -> sequence -= 1 + random.nextInt(3);
          case 2 -> sequence -= 2000;
          case 3 -> nanos = random.nextBoolean() ? -1 : 1_000_000_000;
          case 4 -> seconds = 9_223_372_035L + random.nextInt(3);
          case 5 -> seconds = -9_223_372_035L - random.nextInt(3);
          default -> {}
        }
        frames.add(frame(sequence++, seconds, nanos, random));
      }
      bursts.add(frames);
    }
    return bursts;
  }

  /** All that the source makes of the seed's stream. */
  private static List<String> outcome(long seed, boolean offersFollowers) {
    var random = new Random(seed);
    try (var rig =
        new SourceRig(
            Fixtures.with(
                BLOCKS,
                SourceRig.RING,
                "signals=" + SIGNALS.get(random.nextInt(SIGNALS.size())),
                "samples.per.record=" + (2 + random.nextInt(60)),
                "kafka.max.record.bytes=" + (3000 + random.nextInt(5000))))) {
      FakeInbound.Peer peer = rig.connect("rig", 1, 0);
      bursts(random).forEach(burst -> peer.sendAlike(burst, offersFollowers));
      peer.disconnect();
      List<String> outcome = new ArrayList<>();
      for (SourceRecord record : rig.deliver()) {
        if (record.topic().equals("samples")) {
          outcome.add(record.value() + " " + record.headers() + " " + record.sourceOffset());
        }
      }
      outcome.add(rig.account("rig") + " " + peer.acknowledged + " " + peer.told);
      outcome.add(rig.ofStream("rig", "MissingSamples") + " " + rig.ofStream("rig", "Repeats"));
      return outcome;
    }
  }

  @Property(seed = "17", tries = 100)
  void recordsOffsetsAndCountsAreThoseOfFramesTakenOneByOne(@ForAll long seed) {
    assertThat(outcome(seed, true)).isEqualTo(outcome(seed, false)).hasSizeGreaterThan(2);
  }

  @Example
  void onlyTheFirstFrameOfEachBlockIsHandedOver() {
    var random = new Random(1);
    try (var rig = new SourceRig(Fixtures.with(BLOCKS, SourceRig.RING, "samples.per.record=10"))) {
      FakeInbound.Peer peer = rig.connect("rig", 1, 0);
      peer.sendAlike(LongStream.range(0, 30).mapToObj(n -> frame(n, 1, n, random)).toList(), true);

      assertThat(rig.deliver()).filteredOn(it -> it.topic().equals("samples")).hasSize(3);
      assertThat(peer.handedOver).isEqualTo(3);
    }
  }
}
