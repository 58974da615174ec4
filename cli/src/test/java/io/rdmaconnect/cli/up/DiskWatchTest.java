package io.rdmaconnect.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DiskWatchTest {
  private static final long GIB = 1L << 30;
  private static final long SECOND = 1_000_000_000;

  private final List<String> said = new ArrayList<>();
  private final DiskWatch watch = new DiskWatch(Path.of("/srv/lab"), said::add);

  @Test
  void aFillingDiskIsForetoldAFewTimesAndRecordingStopsBeforeItIsFull() {
    long free = 100 * GIB;
    for (long second = 0; watch.observe(second * SECOND, free); second++) {
      free -= 1 << 20;
    }

    assertThat(free).isBetween(DiskWatch.RESERVE_BYTES - (1 << 20), DiskWatch.RESERVE_BYTES);
    assertThat(said).hasSize(6);
    assertThat(said.getFirst())
        .contains("/srv/lab", "1 MiB a second", "stops in 28 h 17 min", "--data");
    assertThat(said.get(4)).contains("stops in 0 h 9 min");
    assertThat(said.getLast()).contains("NOT RECORDING", "511 MiB free", "Free some space");
  }

  @Test
  void aDiskThatHoldsStillGetsNoWord() {
    for (long second = 0; second < 600; second++) {
      assertThat(watch.observe(second * SECOND, GIB)).isTrue();
    }
    assertThat(said).isEmpty();
  }

  @Property(seed = "14", tries = 200)
  void spaceThatHoversAtTheReserveStopsRecordingOnce(@ForAll long seed) {
    var random = new Random(seed);
    List<String> words = new ArrayList<>();
    var hovering = new DiskWatch(Path.of("/srv/lab"), words::add);

    assertThat(hovering.observe(0, DiskWatch.RESERVE_BYTES - 1)).isFalse();
    for (long second = 1; second < 200; second++) {
      assertThat(hovering.observe(second * SECOND, random.nextLong(GIB))).isFalse();
    }
    assertThat(hovering.observe(200 * SECOND, GIB)).isTrue();
    assertThat(words).hasSize(2).last().asString().contains("recording goes on");
  }
}
