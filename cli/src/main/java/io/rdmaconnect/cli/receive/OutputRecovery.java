package io.rdmaconnect.cli.receive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.Signals;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads an output file through, to restore its positions and to repair a torn last line. */
final class OutputRecovery {
  private static final int MAX_LINE_BYTES = 3 << 29;
  private static final List<String> LINE_STARTS = List.of("{\"sequence\":", "{\"value\":");

  /** Sees each line that the file holds. */
  interface Listener {
    /** The run is null for a line that has a Kafka offset, or is not from a ring. */
    void line(JsonLine line, @Nullable Run run);
  }

  private final Path path;
  private final FileChannel file;
  private final OutputPositions positions;
  private final RunJournal.Replay journal;
  private final Listener listener;
  private final Consumer<String> say;
  private final JsonLine json = new JsonLine();
  private byte[] line = new byte[1024];
  private int length;
  private long lineStart;
  private long lineNumber = 1;
  private long records;

  OutputRecovery(
      Path path,
      FileChannel file,
      OutputPositions positions,
      RunJournal.Replay journal,
      Listener listener,
      Consumer<String> say) {
    this.listener = listener;
    this.path = path;
    this.file = file;
    this.positions = positions;
    this.journal = journal;
    this.say = say;
  }

  /** Returns how many lines the file holds. */
  long recover() throws IOException {
    ByteBuffer block = ByteBuffer.allocate(1 << 16);
    while (file.read(block.clear()) >= 0) {
      for (int i = 0; i < block.position(); i++) {
        take(block.get(i));
      }
    }
    if (length > 0) {
      repairLastLine();
    }
    return records;
  }

  private void take(byte next) throws IOException {
    if (next == '\n') {
      try {
        acceptLine();
      } catch (FormatException e) {
        throw foreignLine(e.getMessage());
      }
      lineStart += length + 1;
      lineNumber++;
      length = 0;
      return;
    }
    if (length == line.length) {
      if (length == MAX_LINE_BYTES || (line[0] != '{' && line[0] != 0)) {
        throw foreignLine("It is long, and no JSON object.");
      }
      line = Arrays.copyOf(line, (int) Math.min(2L * length, MAX_LINE_BYTES));
    }
    line[length++] = next;
  }

  private void acceptLine() throws IOException {
    if (length == 0 || (length == 1 && line[0] == '\r')) {
      return;
    }
    if (json.parse(line, 0, length, Signals.UNDECLARED).content() == JsonLine.Content.NONE) {
      throw foreignLine("It has neither values nor value.");
    }
    String topic = json.topic();
    if (topic != null && json.partition() >= 0 && json.offset() >= 0) {
      positions.of(topic, json.partition()).moveTo(json.offset(), json.more());
    }
    listener.line(json, journal.line(lineStart, json.more()));
    records++;
  }

  /** A line with no line feed was never acknowledged, so cutting it off loses nothing. */
  private void repairLastLine() throws IOException {
    try {
      acceptLine();
      file.write(ByteBuffer.wrap(new byte[] {'\n'}), file.size());
    } catch (FormatException e) {
      if (!startsLikeOurLines()) {
        throw foreignLine(e.getMessage());
      }
      file.truncate(lineStart);
      say.accept("Cut a half-written last line of " + length + " bytes from " + path + ".");
    }
  }

  private boolean startsLikeOurLines() {
    // After a power cut, a file system may show zeros where the last write was to go.
    String start = new String(line, 0, Math.min(length, 16), ISO_8859_1).replaceAll("\0+$", "");
    return (records > 0 || !start.isEmpty())
        && LINE_STARTS.stream().anyMatch(ours -> ours.startsWith(start) || start.startsWith(ours));
  }

  private Failure foreignLine(String why) {
    return Failure.of(
        "Cannot resume from %s: line %d is not one that receive writes. %s\nThe file is unchanged. Mend that line, or name another file."
            .formatted(path, lineNumber, why));
  }
}
