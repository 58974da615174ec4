package io.rdmaconnect.cli.recording;

import io.rdmaconnect.cli.console.Console;
import java.time.Duration;

/** Spaces the lines that say how far a long job has come. A short job prints none. */
public final class Progress {
  private static final long FIRST_NANOS = Duration.ofSeconds(2).toNanos();
  private static final long NEXT_NANOS = Duration.ofSeconds(5).toNanos();

  private final Console console;
  private long dueNanos = System.nanoTime() + FIRST_NANOS;
  private int calls;

  public Progress(Console console) {
    this.console = console;
  }

  /** Cheap enough to ask for each sample. */
  public boolean isDue() {
    return ++calls % 256 == 0 && System.nanoTime() - dueNanos >= 0;
  }

  public void say(String line) {
    dueNanos = System.nanoTime() + NEXT_NANOS;
    console.say(line);
  }
}
