package io.rdmaconnect.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatProvider;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.Lines;
import java.io.IOException;

/** Reads the lines of {@code jsonl}, and passes over comments. */
public record JsonLineSource(Lines lines, Signals signals) implements FormatProvider.LineSource {
  @Override
  public boolean read(JsonLine into) throws IOException {
    String line;
    do {
      line = lines.next();
    } while (line != null && line.startsWith("#"));
    if (line == null) {
      return false;
    }
    JsonLineSyntax.parse(Json.FACTORY.createParser(line), signals, into);
    byte[] key = into.key();
    if (key != null && line.contains("\uFFFD") && new String(key, UTF_8).contains("\uFFFD")) {
      throw new FormatException("The key is not UTF-8. Save the file as that, or use key_base64.");
    }
    return true;
  }

  @Override
  public String position() {
    return lines.position();
  }
}
