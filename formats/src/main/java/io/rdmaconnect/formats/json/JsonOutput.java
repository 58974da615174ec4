package io.rdmaconnect.formats.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.core.util.Separators.Spacing;
import io.rdmaconnect.formats.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Keeps one generator for many documents, each of which may go to another sink. */
final class JsonOutput extends OutputStream {
  interface Writer<T> {
    void write(T value, JsonGenerator json) throws IOException;
  }

  private final JsonGenerator json;
  private ByteSink sink = new ByteSink();

  JsonOutput(int indent, boolean compact) {
    try {
      json = Json.FACTORY.createGenerator(this).setRootValueSeparator(null);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    if (indent > 0 || !compact) {
      Spacing afterComma = indent > 0 ? Spacing.NONE : Spacing.AFTER;
      var separators =
          new Separators(
              null,
              ':',
              compact ? Spacing.NONE : Spacing.AFTER,
              ',',
              afterComma,
              "",
              ',',
              afterComma,
              "");
      var lines = indent > 0 ? new DefaultIndenter(" ".repeat(indent), "\n") : null;
      json.setPrettyPrinter(
          new DefaultPrettyPrinter(separators).withObjectIndenter(lines).withArrayIndenter(lines));
    }
  }

  <T> void append(T value, Writer<T> writer, ByteSink out) {
    sink = out;
    try {
      writer.write(value, json);
      json.flush();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  @Override
  public void write(int oneByte) {
    sink.put(oneByte);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    sink.put(bytes, offset, length);
  }
}
