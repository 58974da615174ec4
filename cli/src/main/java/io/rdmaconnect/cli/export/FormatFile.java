package io.rdmaconnect.cli.export;

import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleWriter;
import java.io.IOException;
import java.io.OutputStream;

/** One stream in a format that {@code convert} writes. */
final class FormatFile implements Exporter {
  private final SampleWriter writer;

  FormatFile(FormatSettings format, OutputStream out) {
    writer = format.newCodec().writer(out);
  }

  @Override
  public void write(int stream, long time, Sample sample) throws IOException {
    writer.write(sample);
  }

  @Override
  public void finish() throws IOException {
    writer.finish();
  }
}
