package io.rdmaconnect.cli.receive;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.Signals;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Map;

/**
 * Looks in the output for a Kafka record that comes a second time. Its offset alone does not show
 * that it was written: the file may have begun later, or the topic may have been made anew.
 */
final class WrittenLines {
  private static final int BLOCK_BYTES = 1 << 16;

  private record Partition(String topic, int number) {}

  private final FileChannel file;

  /** Repeats come in order, so each search goes on where the partition's last one ended. */
  private final Map<Partition, Long> searchFrom = new LruMap<>();

  /** Spares a search of the whole file for each line of a stretch that it lacks. */
  private final Map<Partition, Long> absentBefore = new LruMap<>();

  private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).limit(0);
  private final ByteSink text = new ByteSink();
  private final ByteSink wanted = new ByteSink();
  private final ByteSink found = new ByteSink();
  private final JsonLine candidate = new JsonLine();
  private long blockStart;
  private long nextOffsetHeld;

  WrittenLines(FileChannel file) {
    this.file = file;
  }

  /** Whether the last search showed that the file has no line for this offset. */
  boolean isKnownAbsent(JsonLine line) {
    return line.offset() < absentBefore.getOrDefault(partitionOf(line), 0L);
  }

  /** Whether the file holds this very line, which has a topic. */
  boolean contains(JsonLine line) throws IOException {
    Partition partition = partitionOf(line);
    long from = searchFrom.getOrDefault(partition, 0L);
    line.writeTo(wanted.clear());
    nextOffsetHeld = Long.MAX_VALUE;
    long end = search(line, from, Long.MAX_VALUE);
    end = end < 0 ? search(line, 0, from) : end;
    if (end >= 0) {
      searchFrom.put(partition, end);
      absentBefore.remove(partition);
    } else {
      // Another line at this very offset is of another topic, and so are all after it.
      absentBefore.put(
          partition, nextOffsetHeld == line.offset() ? Long.MAX_VALUE : nextOffsetHeld);
    }
    return end >= 0;
  }

  private static Partition partitionOf(JsonLine line) {
    return new Partition(String.valueOf(line.topic()), line.partition());
  }

  /** The byte after the line, or -1. */
  private long search(JsonLine line, long from, long to) throws IOException {
    for (long at = from; at < to && readLine(at); ) {
      at += text.size();
      if (isSame(text, wanted) || isSameButForSpelling(line)) {
        return at;
      }
    }
    return -1;
  }

  /**
   * A file may have been saved with other line ends, or written by an earlier release or from
   * another sink.
   */
  private boolean isSameButForSpelling(JsonLine line) {
    if (text.size() <= 2) {
      return false;
    }
    candidate.parse(text.array(), 0, text.size(), Signals.UNDECLARED);
    if (candidate.offset() >= line.offset() && partitionOf(candidate).equals(partitionOf(line))) {
      nextOffsetHeld = Math.min(nextOffsetHeld, candidate.offset());
    }
    if (candidate.offset() != line.offset()) {
      return false;
    }
    candidate.setStream(line.stream()).writeTo(found.clear());
    return isSame(found, wanted);
  }

  private static boolean isSame(ByteSink one, ByteSink other) {
    return Arrays.equals(one.array(), 0, one.size(), other.array(), 0, other.size());
  }

  /** Reads the line that starts at this byte, with its line feed. False at the file's end. */
  private boolean readLine(long start) throws IOException {
    text.clear();
    for (long at = start; ; at++) {
      if (at < blockStart || at >= blockStart + block.limit()) {
        blockStart = at;
        file.read(block.clear(), at);
        if (!block.flip().hasRemaining()) {
          return false;
        }
      }
      byte next = block.get((int) (at - blockStart));
      text.put(next);
      if (next == '\n') {
        return true;
      }
    }
  }
}
