package io.rdmaconnect.formats;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * {@code jsonl}: one object a line, with {@code sequence}, {@code origin_ns} and {@code values}.
 */
final class JsonLinesCodec extends SampleCodec {
  private final JsonLine line = new JsonLine();

  JsonLinesCodec(FormatSettings settings) {
    super(settings);
  }

  @Override
  void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    JsonLineReader lines = new JsonLineReader(Lines.ofMessage(bytes, from, to, '\n'), signals);
    try {
      while (advance(lines)) {
        into.add().copyFrom(line.sample());
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private boolean advance(JsonLineReader lines) throws IOException {
    boolean found = lines.read(line);
    if (found && line.content() != JsonLine.Content.SAMPLE) {
      throw new FormatException(
              "It has no values. Write {\"sequence\":0,\"origin_ns\":0,\"values\":[1.5]}, or check the format.")
          .at(lines.position());
    }
    return found;
  }

  @Override
  void encodeSample(Sample sample, ByteSink out) {
    JsonLine.writeSampleFields(sample, out.put('{'));
    out.put('}').put('\n');
  }

  @Override
  SampleReader openFile(InputStream in) {
    JsonLineReader lines = new JsonLineReader(in, signals, Lines.MAX_SAMPLE_BYTES);
    return new SampleReader() {
      @Override
      public boolean read(Sample into) throws IOException {
        boolean found = advance(lines);
        into.copyFrom(line.sample());
        return found;
      }

      @Override
      public String position() {
        return lines.position();
      }
    };
  }
}
