package io.rdmaconnect.cli.receive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rdmaconnect.cli.console.Failure;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Records which ring positions an output file holds. A sender that is not a sink connector gives
 * its records no Kafka offset, so their lines alone do not say where to resume.
 *
 * <p>The journal is the file {@code OUTPUT.runs}. It is UTF-8 text with one entry on each line:
 *
 * <pre>
 * +------+-----+----------+-----+-----+-----+--------+----+
 * | BYTE | ' ' | POSITION | ' ' | RUN | ' ' | STREAM | \n |
 * +------+-----+----------+-----+-----+-----+--------+----+
 *
 * OUTPUT.runs          OUTPUT
 * 0 40 7 rig  -------> byte   0  position 40 of run 7 of the stream "rig"
 *                      byte  50  position 41, which follows on and so needs no entry
 * 100 -1 0    -------> byte 100  position -1 means no run: the line has a Kafka offset, for example
 * 190 42 7 rig ------> byte 190  position 42
 * </pre>
 *
 * <p>The numbers are signed decimals. The stream's name is the rest of the line, and may be empty.
 * An entry is synced before its output line is written. A crash can therefore leave an entry with
 * no line, which recovery drops, but never a line that lacks its entry.
 */
final class RunJournal {
  private static final int MAX_ENTRY_BYTES = 1024;

  private record Entry(long outputByte, long position, Run run) {}

  private final Path path;
  private final ByteArrayOutputStream unsaved = new ByteArrayOutputStream();
  private @Nullable Run run;
  private long nextPosition;

  RunJournal(Path output) {
    this.path = output.resolveSibling(output.getFileName() + ".runs");
  }

  /** Adds an entry for a line that is about to be written, unless its position follows on. */
  void add(long outputByte, long more, @Nullable Run run, long position) {
    if (!Objects.equals(run, this.run) || (run != null && position != nextPosition)) {
      String fields = run == null ? "-1 0 " : position + " " + run.id() + " " + run.stream();
      unsaved.writeBytes((outputByte + " " + fields + "\n").getBytes(UTF_8));
    }
    this.run = run;
    nextPosition = more > 0 ? position : position + 1;
  }

  void save() throws IOException {
    if (unsaved.size() == 0) {
      return;
    }
    boolean isNew = !Files.exists(path);
    try (FileChannel file = FileChannel.open(path, CREATE, APPEND)) {
      unsaved.writeTo(Channels.newOutputStream(file));
      file.force(false);
    }
    if (isNew) {
      OutputFile.syncFolderOf(path);
    }
    unsaved.reset();
  }

  Replay replay(OutputPositions positions) throws IOException {
    return new Replay(positions);
  }

  /** Reads the entries in step with the output's lines. */
  final class Replay implements AutoCloseable {
    private final OutputPositions positions;
    private final InputStream in;
    private boolean begun;
    private @Nullable Entry nextEntry;
    private int nextEntryBytes;
    private long usedBytes;

    private Replay(OutputPositions positions) throws IOException {
      this.positions = positions;
      this.in =
          Files.exists(path)
              ? new BufferedInputStream(Files.newInputStream(path))
              : InputStream.nullInputStream();
    }

    /** Takes the output's next line, and advances and returns its run. */
    @Nullable Run line(long outputByte, long more) throws IOException {
      if (!begun) {
        begun = true;
        nextEntry = readEntry();
      }
      if (nextEntry != null && nextEntry.outputByte() < outputByte) {
        throw doesNotMatch();
      }
      if (nextEntry != null && nextEntry.outputByte() == outputByte) {
        run = nextEntry.position() < 0 ? null : nextEntry.run();
        nextPosition = nextEntry.position();
        usedBytes += nextEntryBytes;
        nextEntry = readEntry();
      }
      if (run != null) {
        positions.of(run).recover(nextPosition, more);
        nextPosition += more > 0 ? 0 : 1;
      }
      return run;
    }

    /** Drops the entries whose lines never reached the output. */
    void finish() throws IOException {
      if (Files.exists(path)) {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
          file.truncate(usedBytes).force(true);
        }
      }
    }

    @Override
    public void close() throws IOException {
      in.close();
    }

    /** Returns null at the end of the journal, and for a half-written last entry. */
    private @Nullable Entry readEntry() throws IOException {
      var text = new ByteArrayOutputStream();
      for (int next; (next = in.read()) != '\n'; text.write(next)) {
        if (next < 0) {
          return null;
        }
        if (text.size() == MAX_ENTRY_BYTES) {
          throw doesNotMatch();
        }
      }
      nextEntryBytes = text.size() + 1;
      String[] fields = text.toString(UTF_8).split(" ", 4);
      if (fields.length < 4) {
        throw doesNotMatch();
      }
      try {
        var entryRun = new Run(fields[3], Long.parseLong(fields[2]));
        return new Entry(Long.parseLong(fields[0]), Long.parseLong(fields[1]), entryRun);
      } catch (NumberFormatException e) {
        throw doesNotMatch();
      }
    }

    private Failure doesNotMatch() {
      return Failure.of(
          path
              + " does not match its output file, so one of them was edited. Delete it to go on; a"
              + " sender that is still running may then repeat its last records.");
    }
  }
}
