package io.rdmaconnect.formats.text;

import io.rdmaconnect.formats.codec.Lines;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lines that can be put back, for a reader that must see a few before it knows what they are. */
final class Lookahead {
  record Line(String text, long number) {}

  /** Reads a bounded way ahead. Closing it puts back what it has read. */
  final class Peek implements AutoCloseable {
    private static final int MAX_LINES = 100;
    private static final int MAX_CHARS = Lines.MAX_SAMPLE_CHARS / 2;

    private final List<Line> seen = new ArrayList<>();
    private long chars;

    /** Null at the bound, or at the end. */
    @Nullable Line next() throws IOException {
      Line line = seen.size() < MAX_LINES && chars < MAX_CHARS ? Lookahead.this.next() : null;
      if (line != null) {
        seen.add(line);
        chars += line.text().length();
      }
      return line;
    }

    @Override
    public void close() {
      putBack(seen);
    }
  }

  private final Lines lines;
  private final Deque<Line> putBack = new ArrayDeque<>(0);

  /** The line that a fault is about, or 0 for the one that is being read. */
  private long current;

  Lookahead(Lines lines) {
    this.lines = lines;
  }

  /** The next line that is not blank, or null at the end. */
  @Nullable Line next() throws IOException {
    Line line = putBack.pollFirst();
    current = line == null ? 0 : line.number();
    if (line != null) {
      return line;
    }
    String text = lines.next();
    return text == null ? null : new Line(text, lines.number());
  }

  Peek peek() {
    return new Peek();
  }

  void putBack(List<Line> inOrder) {
    inOrder.reversed().forEach(putBack::addFirst);
  }

  void pointAt(Line line) {
    current = line.number();
  }

  String position() {
    return current == 0 ? lines.position() : "Line " + current;
  }
}
