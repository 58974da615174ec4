package io.rdmaconnect.common.sequence;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SequenceTrackerTest {
  @ParameterizedTest
  @CsvSource({
    "64, 5, 6, 0",
    "64, 5, 9, 3",
    "64, 5, 5, -1",
    "64, 0, 0, -1",
    "64, 5, 2, -1",
    "64, 5, 0, -2",
    "64, 5000, 2, -2",
    "64, 9223372036854775807, -9223372036854775808, 0",
    "32, 4294967295, 0, 0",
    "32, 4294967293, 0, 2",
    "32, 3000000000, 0, -2",
    "32, 1, 4294967295, -1",
    "32, 2147483647, -2147483648, 0",
    "8, 255, 3, 3",
    "8, 100, 20, -2"
  })
  void stepsFromOneSequenceToTheNext(int bits, long from, long to, long step) {
    var tracker = new SequenceTracker(bits);
    assertThat(tracker.advance(from)).isZero();

    assertThat(tracker.advance(to)).isEqualTo(step);
    assertThat(tracker.highest()).isEqualTo(step == SequenceTracker.REPEAT ? from : to);
  }

  @ParameterizedTest
  @CsvSource({"3, -2", "5, -2", "6, 0", "9, 3"})
  void aSampleThatIsNotAheadOnANewConnectionIsARestart(long next, long step) {
    var tracker = new SequenceTracker(32);
    tracker.advance(5);
    tracker.reconnected();

    assertThat(tracker.advance(next)).isEqualTo(step);
    assertThat(tracker.advance(next)).isEqualTo(SequenceTracker.REPEAT);
  }

  @Property(seed = "99")
  void aGapIsTheSameWhereverTheCountWraps(
      @ForAll int start, @ForAll @IntRange(max = 1000) int missing) {
    var tracker = new SequenceTracker(32);
    tracker.advance(Integer.toUnsignedLong(start));

    assertThat(tracker.advance(Integer.toUnsignedLong(start + missing + 1))).isEqualTo(missing);
  }
}
