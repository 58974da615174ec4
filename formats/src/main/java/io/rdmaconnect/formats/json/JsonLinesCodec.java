package io.rdmaconnect.formats.json;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.codec.Lines;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * {@code jsonl}: one object a line, with {@code sequence}, {@code origin_ns} and {@code values}.
 */
public final class JsonLinesCodec extends SampleCodec {
  private final JsonLine line = new JsonLine();

  public JsonLinesCodec(FormatSettings settings) {
    super(settings);
  }

  @Override
  protected void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    var lines = new JsonLineSource(Lines.ofMessage(bytes, from, to, '\n'), signals);
    try {
      while (advance(lines)) {
        into.add().copyFrom(line.sample());
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private boolean advance(JsonLineSource lines) throws IOException {
    boolean found = lines.read(line);
    if (found && line.content() != JsonLine.Content.SAMPLE) {
      throw new FormatException(
              "It has no values. Write {\"sequence\":0,\"origin_ns\":0,\"values\":[1.5]}, or check the format.")
          .at(lines.position());
    }
    return found;
  }

  @Override
  protected void encodeSample(Sample sample, ByteSink out) {
    line.clear().setSample(sample).writeTo(out);
  }

  @Override
  protected SampleReader openFile(InputStream in) {
    var lines = new JsonLineSource(Lines.ofFile(in, '\n', Lines.MAX_SAMPLE_CHARS), signals);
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
