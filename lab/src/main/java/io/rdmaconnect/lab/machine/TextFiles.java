package io.rdmaconnect.lab.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads files that another process may still be writing. */
public final class TextFiles {
  private static final int TAIL_BYTES = 8192;

  private TextFiles() {}

  /** The file's text, or none if it does not exist yet. */
  public static String read(Path file) {
    try {
      return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The lines that are complete. */
  public static List<String> lines(Path file) {
    String text = read(file);
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
  }

  /** The last lines under the file's path, or nothing if it is empty. */
  public static String tail(Path file, int count) {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "r")) {
      long length = open.length();
      if (length == 0) {
        return "";
      }
      byte[] end = new byte[(int) Math.min(length, TAIL_BYTES)];
      open.seek(length - end.length);
      open.readFully(end);
      List<String> lines = new String(end, UTF_8).lines().toList();
      List<String> last = lines.subList(Math.max(0, lines.size() - count), lines.size());
      return "--- " + file + "\n" + String.join("\n", last) + "\n";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
