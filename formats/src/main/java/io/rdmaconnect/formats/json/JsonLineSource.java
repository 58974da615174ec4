package io.rdmaconnect.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatProvider;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.Lines;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BooleanSupplier;

/** Reads the lines of {@code jsonl}, and passes over comments. */
public record JsonLineSource(Lines lines, Signals signals, BooleanSupplier trustsKeys)
    implements FormatProvider.LineSource {
  public static JsonLineSource ofFile(InputStream in, Signals signals, int maxLineChars) {
    var watched = new ReplacementWatch(in);
    return new JsonLineSource(Lines.ofFile(watched, '\n', maxLineChars), signals, watched::saw);
  }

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
    byte[] key = line.contains("\uFFFD") ? into.key() : null;
    if (key != null && !trustsKeys.getAsBoolean() && new String(key, UTF_8).contains("\uFFFD")) {
      throw new FormatException("The key is not UTF-8. Save the file as that, or use key_base64.");
    }
    return true;
  }

  @Override
  public String position() {
    return lines.position();
  }

  /** Tells a U+FFFD that is in the file from one that stands for a byte which is not UTF-8. */
  private static final class ReplacementWatch extends FilterInputStream {
    private int lastThree;

    ReplacementWatch(InputStream in) {
      super(in);
    }

    boolean saw() {
      return lastThree == 0xEFBFBD;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = super.read(into, offset, length);
      for (int i = 0; i < count && !saw(); i++) {
        lastThree = ((lastThree << 8) | (into[offset + i] & 0xFF)) & 0xFFFFFF;
      }
      return count;
    }
  }
}
