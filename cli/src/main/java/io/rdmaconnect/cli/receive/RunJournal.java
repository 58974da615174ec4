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
 * Says which ring positions an output file holds, for senders that are not Kafka: their lines have
 * no offset to resume by, and stay as they were sent.
 *
 * <p>It is the file {@code OUTPUT.runs}, with one mark a line: {@code BYTE POSITION RUN STREAM}.
 * The output's line at that byte belongs to that position of the run, and later records count up
 * from it until the next mark. Position -1 says that they belong to no run. A mark is durable
 * before its line is written, so a crash can leave a mark too many, but never one too few.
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

  /** Takes note of a line that is about to be written, and marks it unless it follows on. */
  void note(long outputByte, long more, @Nullable Run run, long position) {
    if (!Objects.equals(run, this.run) || (run != null && position != nextPosition)) {
      String written = run == null ? "-1 0 " : position + " " + run.id() + " " + run.stream();
      unsaved.writeBytes((outputByte + " " + written + "\n").getBytes(UTF_8));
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

  /** Walks the marks beside the output's lines. */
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

    /** Takes the output's next line, and moves the place of its run. */
    void line(long outputByte, long more) throws IOException {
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
        positions.of(run).moveTo(nextPosition, more);
        nextPosition += more > 0 ? 0 : 1;
      }
    }

    /** Drops the marks whose lines never reached the output. */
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

    /** Null at the end, and for a half-written mark. */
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
        var marked = new Run(fields[3], Long.parseLong(fields[2]));
        return new Entry(Long.parseLong(fields[0]), Long.parseLong(fields[1]), marked);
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
