package io.rdmaconnect.lab.bench;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.lab.bench.agent.Samples;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Each format's time for one message of one sample with ten floats. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class CodecBenchmark {
  @Param(Formats.DEFAULT)
  public String format = Formats.DEFAULT;

  private final Sample sample =
      new Sample().setSequence(123_456).setOriginNanos(1_700_000_000_123_456_789L);
  private final SampleBatch batch = new SampleBatch();
  private final ByteSink sink = new ByteSink();
  private SampleCodec codec = FormatSettings.of(format, "10f").newCodec();
  private byte[] message = new byte[0];

  @Setup
  public void prepare() {
    IntStream.range(0, 10).forEach(signal -> sample.addFloat(Samples.value(signal)));
    codec = FormatSettings.of(format, "10f").newCodec();
    message = encode().toByteArray();
    // Some formats hold single precision.
    if (Math.abs(decode().get(0).getFloat(9) - Samples.value(9)) > 1e-3) {
      throw new IllegalStateException(format + " does not read what it writes.");
    }
  }

  @Benchmark
  public ByteSink encode() {
    codec.encode(sample, sink.clear());
    return sink;
  }

  @Benchmark
  public SampleBatch decode() {
    codec.decode(message, 0, message.length, batch);
    return batch;
  }
}
