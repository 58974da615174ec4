package io.rdmaconnect.cli.receive;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.JsonLine;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Appends lines to a file that holds each record once, however often the process is killed. */
final class OutputFile implements Output {
  private final Path path;
  private final FileChannel file;
  private final OutputStream out;
  private final RunJournal journal;
  private final long earlierLines;
  private final WrittenLines writtenLines;
  private final ByteSink buffer = new ByteSink();
  private long writtenBytes;
  private long durableBytes;

  private OutputFile(Path path, FileChannel file, RunJournal journal, long earlierLines)
      throws IOException {
    this.path = path;
    this.file = file;
    this.out = Channels.newOutputStream(file.position(file.size()));
    this.journal = journal;
    this.writtenLines = new WrittenLines(file);
    this.earlierLines = earlierLines;
    this.writtenBytes = file.size();
    this.durableBytes = writtenBytes;
  }

  /** Locks the file, repairs a torn last line, and restores the positions from its lines. */
  static OutputFile open(
      Path path, OutputPositions positions, OutputRecovery.Listener earlier, Consumer<String> say) {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw Failure.usage(
          path + " is no regular file, so it cannot be resumed. Name one, or leave out --output.");
    }
    try {
      FileChannel file = FileChannel.open(path, CREATE, READ, WRITE);
      try {
        lock(file, path);
        return resume(path, file, positions, earlier, say);
      } catch (IOException | RuntimeException e) {
        file.close();
        throw e;
      }
    } catch (IOException e) {
      throw Failure.cannot("open " + path, e);
    }
  }

  private static OutputFile resume(
      Path path,
      FileChannel file,
      OutputPositions positions,
      OutputRecovery.Listener earlier,
      Consumer<String> say)
      throws IOException {
    var journal = new RunJournal(path.toRealPath());
    long lines;
    try (RunJournal.Replay replay = journal.replay(positions)) {
      lines = new OutputRecovery(path, file, positions, replay, earlier, say).recover();
      replay.finish();
    }
    // A killed process may have left lines that only the page cache holds.
    file.force(true);
    syncFolderOf(path.toRealPath());
    return new OutputFile(path, file, journal, lines);
  }

  private static void lock(FileChannel file, Path path) throws IOException {
    String taken = "Another receiver is writing to " + path + ". Stop it, or name another file.";
    try {
      if (file.tryLock() == null) {
        throw Failure.of(taken);
      }
    } catch (OverlappingFileLockException e) {
      throw Failure.of(taken, e);
    }
  }

  /** A new file survives a power cut only once its directory has been synced. */
  static void syncFolderOf(Path file) throws IOException {
    try (FileChannel folder = FileChannel.open(file.resolveSibling("."))) {
      folder.force(true);
    }
  }

  @Override
  public void append(JsonLine line, @Nullable Run run, long position) {
    journal.add(writtenBytes + buffer.size(), line.more(), run, position);
    line.writeTo(buffer);
    if (buffer.size() >= BUFFER_BYTES) {
      try {
        write();
      } catch (IOException e) {
        throw cannotWrite(e);
      }
    }
  }

  @Override
  public void commit() {
    try {
      write();
      if (durableBytes < writtenBytes) {
        file.force(false);
        durableBytes = writtenBytes;
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public boolean isRecording() {
    return true;
  }

  @Override
  public boolean holds(JsonLine line, boolean goesBack) {
    if (!goesBack && writtenLines.isKnownAbsent(line)) {
      return false;
    }
    try {
      write();
      return writtenLines.contains(line);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public long earlierLines() {
    return earlierLines;
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw Failure.cannot("close " + path, e);
    }
  }

  private void write() throws IOException {
    journal.save();
    buffer.writeTo(out);
    writtenBytes += buffer.size();
    buffer.clear();
  }

  private Failure cannotWrite(IOException cause) {
    return Failure.of(
        Failure.cannot("write to " + path, cause).getMessage()
            + " Mend that and run the same command again: it resumes from the file.",
        cause);
  }
}
