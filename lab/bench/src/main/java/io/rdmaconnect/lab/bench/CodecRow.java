package io.rdmaconnect.lab.bench;

import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Series;
import io.rdmaconnect.lab.bench.report.Target;
import java.util.Comparator;
import java.util.List;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs {@link CodecBenchmark} under JMH, in a JVM of its own for each format and direction. */
final class CodecRow {
  private CodecRow() {}

  static List<Comparison> measure(Rig rig) {
    TimeValue iteration = TimeValue.milliseconds(100L * rig.options.seconds());
    var options =
        new OptionsBuilder()
            .include(CodecBenchmark.class.getName())
            .param("format", Formats.sampleFormats().toArray(String[]::new))
            .forks(1)
            .warmupIterations(7)
            .warmupTime(iteration)
            .measurementIterations(rig.options.rounds())
            .measurementTime(iteration)
            .shouldFailOnError(true)
            .output(rig.lab.workspace().shared().resolve("jmh.log").toString())
            .build();
    try {
      return new Runner(options)
          .run().stream()
              .map(CodecRow::line)
              .sorted(Comparator.comparing(Comparison::work))
              .toList();
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH failed. See jmh.log.", e);
    }
  }

  private static Comparison line(RunResult result) {
    List<Double> scores =
        result.getAggregatedResult().getIterationResults().stream()
            .map(iteration -> iteration.getPrimaryResult().getScore())
            .toList();
    String work =
        result.getParams().getParam("format") + ": " + result.getPrimaryResult().getLabel();
    return Comparison.alone(work, "ns", new Series(scores), Target.NONE);
  }
}
