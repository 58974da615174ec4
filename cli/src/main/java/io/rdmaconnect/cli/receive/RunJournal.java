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
  private static final int MAX_MARK_BYTES = 1024;

  private record Mark(long outputByte, long position, Run run) {}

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
      String place = run == null ? "-1 0 " : position + " " + run.id() + " " + run.stream();
      unsaved.writeBytes((outputByte + " " + place + "\n").getBytes(UTF_8));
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

  Replay replay(Places places) throws IOException {
    return new Replay(places);
  }

  /** Walks the marks beside the output's lines. */
  final class Replay implements AutoCloseable {
    private final Places places;
    private final InputStream in;
    private boolean begun;
    private @Nullable Mark nextMark;
    private int nextMarkBytes;
    private long usedBytes;

    private Replay(Places places) throws IOException {
      this.places = places;
      this.in =
          Files.exists(path)
              ? new BufferedInputStream(Files.newInputStream(path))
              : InputStream.nullInputStream();
    }

    /** Takes the output's next line, and moves the place of its run. */
    void line(long outputByte, long more) throws IOException {
      if (!begun) {
        begun = true;
        nextMark = readMark();
      }
      if (nextMark != null && nextMark.outputByte() < outputByte) {
        throw doesNotMatch();
      }
      if (nextMark != null && nextMark.outputByte() == outputByte) {
        run = nextMark.position() < 0 ? null : nextMark.run();
        nextPosition = nextMark.position();
        usedBytes += nextMarkBytes;
        nextMark = readMark();
      }
      if (run != null) {
        places.of(run).moveTo(nextPosition, more);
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
    private @Nullable Mark readMark() throws IOException {
      var text = new ByteArrayOutputStream();
      for (int next; (next = in.read()) != '\n'; text.write(next)) {
        if (next < 0) {
          return null;
        }
        if (text.size() == MAX_MARK_BYTES) {
          throw doesNotMatch();
        }
      }
      nextMarkBytes = text.size() + 1;
      String[] fields = text.toString(UTF_8).split(" ", 4);
      if (fields.length < 4) {
        throw doesNotMatch();
      }
      try {
        var marked = new Run(fields[3], Long.parseLong(fields[2]));
        return new Mark(Long.parseLong(fields[0]), Long.parseLong(fields[1]), marked);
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
