package io.rdmaconnect.cli.receive;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.JsonLine;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Prints the lines. A line may be acknowledged once its write has returned. */
final class StandardOutput implements Output {
  private final OutputStream out;
  private final ByteSink buffer = new ByteSink();

  StandardOutput(OutputStream out) {
    this.out = out;
  }

  @Override
  public void append(JsonLine line, @Nullable Run run, long position) {
    line.writeTo(buffer);
    if (buffer.size() >= BUFFER_BYTES) {
      commit();
    }
  }

  @Override
  public void commit() {
    try {
      buffer.writeTo(out);
      buffer.clear();
    } catch (IOException e) {
      throw Failure.ofOutput(e);
    }
  }
}
