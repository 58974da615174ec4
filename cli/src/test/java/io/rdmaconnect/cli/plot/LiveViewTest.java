package io.rdmaconnect.cli.plot;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.StopRequest;
import io.rdmaconnect.cli.console.Terminal;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class LiveViewTest {
  private static final ReceiverStatus STATUS =
      new ReceiverStatus(1, 12_345, 2, 9, 0, "A peer's \033[2J text");

  @Provide
  Arbitrary<List<List<Double>>> samples() {
    Arbitrary<Double> odd =
        Arbitraries.of(
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            Double.MAX_VALUE,
            -Double.MAX_VALUE,
            -0.0,
            -Double.MIN_VALUE,
            -0.012345678,
            -9_999_999.9);
    return Arbitraries.oneOf(odd, Arbitraries.doubles()).list().ofMaxSize(70).list().ofMaxSize(5);
  }

  @Property(seed = "11", tries = 200)
  void anySamplesFillAnyWindowExactly(
      @ForAll("samples") List<List<Double>> samples,
      @ForAll @IntRange(min = 1, max = 200) int columns,
      @ForAll @IntRange(min = 1, max = 60) int rows) {
    LiveView view = view();
    for (List<Double> values : samples) {
      var sample = new Sample();
      values.forEach(sample::addFloat);
      view.add(this, Signals.UNDECLARED, sample, values.size() % 3);
    }

    assertThat(plain(view, columns, rows))
        .hasSize(rows)
        .allSatisfy(
            line -> assertThat(line).hasSizeLessThanOrEqualTo(columns).doesNotContain("\033"));
  }

  @Example
  void aRampRisesFromLeftToRightAndAGapBreaksIt() {
    LiveView view = view();
    Signals up = Signals.parse("up:float:V");
    for (int i = 0; i < 500; i++) {
      view.add(this, up, new Sample().addFloat(i), i == 250 ? 100 : 0);
      view.add("another sender", up, new Sample().addFloat(-1e6), 0);
    }

    List<String> lines = plain(view, 80, 6);

    assertThat(lines.get(0)).contains("12,345 records", "2 gaps (9 missing)");
    assertThat(lines.get(2)).matches("up +499 V +499 ┐ {25,}\\S+");
    assertThat(lines.get(3)).matches(" +│ +\\S+ {5,}\\S+ +");
    assertThat(lines.get(4)).matches(" +0 ┘\\S+ {25,}");
  }

  @Example
  void countsTheSignalsThatDoNotFit() {
    LiveView view = view();
    var sample = new Sample();
    for (int i = 0; i < 100; i++) {
      sample.addFloat(i);
    }
    view.add(this, Signals.UNDECLARED, sample, 0);

    assertThat(plain(view, 80, 24)).contains("and 90 more signals");
  }

  private static LiveView view() {
    var console =
        new Console(
            Channels.newChannel(InputStream.nullInputStream()),
            OutputStream.nullOutputStream(),
            System.err,
            Optional::empty,
            new StopRequest());
    return new LiveView(console);
  }

  private static List<String> plain(LiveView view, int columns, int rows) {
    return view.frame(STATUS, new Terminal.Size(columns, rows)).stream()
        .map(line -> line.replaceAll("\033\\[[0-9]+m", ""))
        .toList();
  }
}
