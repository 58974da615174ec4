package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Waveform;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Series;
import io.rdmaconnect.lab.bench.report.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Blocks under each of the producer's codecs: their size for three kinds of signal, and their rate.
 */
final class CompressionRow {
  private static final List<String> CODECS = List.of("none", "lz4", "snappy", "zstd");

  /** Enough for many whole batches. A size is the same in every round. */
  private static final int SIZED_SAMPLES = 100_000;

  private CompressionRow() {}

  static List<Comparison> measure(Rig rig) {
    List<Comparison> lines = new ArrayList<>();
    for (Encoding encoding : List.of(Encoding.AVRO, Encoding.JSON)) {
      for (String codec : CODECS) {
        String name = encoding.label() + " blocks, " + codec + ": ";
        for (Waveform waveform : Waveform.values()) {
          Terms trial =
              trial(
                  rig,
                  encoding,
                  codec,
                  waveform,
                  Terms.NONE.with("count", SIZED_SAMPLES).with("millis", 60_000));
          String work = name + waveform.name().toLowerCase(Locale.ROOT) + " sample";
          lines.add(
              Comparison.alone(
                  work, "B", new Series(List.of(trial.decimal("bytes"))), Target.NONE));
        }
        if (!codec.equals("none")) {
          Rounds rounds =
              WarmWorker.alternate(
                  rig,
                  () -> trial(rig, encoding, "none", Waveform.NOISY, Terms.NONE),
                  () -> trial(rig, encoding, codec, Waveform.NOISY, Terms.NONE));
          lines.add(rounds.rate(name + "noisy samples", "no compression", Target.NONE));
        }
      }
    }
    return lines;
  }

  private static Terms trial(
      Rig rig, Encoding encoding, String codec, Waveform waveform, Terms ofSender) {
    return SourceRows.source(
        rig,
        encoding,
        config -> BlockRows.inBlocks(config).with("producer.override.compression.type", codec),
        ofSender.with("waveform", waveform));
  }
}
