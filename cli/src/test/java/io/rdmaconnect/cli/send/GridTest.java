package io.rdmaconnect.cli.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class GridTest {
  @Property(seed = "3", tries = 200)
  void theThreePhasesBalance(@ForAll @LongRange(max = 1L << 46) long sequence) {
    Sample sample = Grid.fill(new Sample(), sequence, Signals.parse(Grid.NAMED_SIGNALS));

    assertThat(sample.getFloat(0) + sample.getFloat(1) + sample.getFloat(2))
        .isCloseTo(0, within(0.002));
    assertThat(sample.getFloat(3) + sample.getFloat(4) + sample.getFloat(5))
        .isCloseTo(0, within(0.002));
    assertThat(sample.getFloat(6)).isBetween(49.95, 50.05);
  }

  @Example
  void theDefaultFrameHas104Bytes() {
    var encoder = new RecordEncoder(FormatSettings.of("bytes", ""), null, false);
    var source = new GeneratedInput(Signals.UNDECLARED, encoder);
    source.advance();

    assertThat(source.record().valueLength()).isEqualTo(104);
  }

  @Example
  void otherTypesFollowTheSignals() {
    assertThat(Grid.fill(new Sample(), 100, Signals.parse("cib")))
        .isEqualTo(
            new Sample()
                .setSequence(100)
                .setOriginNanos(10_000_000)
                .addComplex(-325, 0)
                .addInteger(101)
                .addBoolean(false));
  }
}
