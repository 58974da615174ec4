package io.rdmaconnect.cli.receive;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.JsonLine;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Prints the lines. A line may be acknowledged once its write has returned. */
final class StandardOutput implements Output {
  private final OutputStream out;
  private final LineBuffer buffer = new LineBuffer();

  StandardOutput(OutputStream out) {
    this.out = out;
  }

  @Override
  public void append(JsonLine line, long more, @Nullable Run run, long position) {
    buffer.add(line, more);
    if (buffer.isFull()) {
      commit();
    }
  }

  @Override
  public void commit() {
    try {
      buffer.drainTo(out);
    } catch (IOException e) {
      throw Failure.ofOutput(e);
    }
  }
}
