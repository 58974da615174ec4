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

/** {@code jsonl}: one object on each line, with sequence, origin_ns and values. */
public final class JsonLinesCodec extends SampleCodec {
  private final JsonLine line = new JsonLine();

  public JsonLinesCodec(FormatSettings settings) {
    super(settings);
  }

  @Override
  protected void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    // A message's key is not used, so it cannot be garbled.
    var source = new JsonLineSource(Lines.ofMessage(bytes, from, to, '\n'), signals, () -> true);
    Lines.readAll(samplesOf(source), line.sample(), into);
  }

  @Override
  protected void encodeSample(Sample sample, ByteSink out) {
    line.clear().setSample(sample).writeTo(out);
  }

  @Override
  protected SampleReader openFile(InputStream in) {
    return samplesOf(JsonLineSource.ofFile(in, signals, Lines.MAX_SAMPLE_CHARS));
  }

  private SampleReader samplesOf(JsonLineSource source) {
    return new SampleReader() {
      @Override
      public boolean read(Sample into) throws IOException {
        boolean found = source.read(line);
        if (found && line.content() != JsonLine.Content.SAMPLE) {
          throw new FormatException(
              "It has no values. Write {\"sequence\":0,\"origin_ns\":0,\"values\":[1.5]}, or check the format.");
        }
        into.copyFrom(line.sample());
        return found;
      }

      @Override
      public String position() {
        return source.position();
      }
    };
  }
}
