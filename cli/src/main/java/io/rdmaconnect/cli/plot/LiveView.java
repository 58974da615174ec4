package io.rdmaconnect.cli.plot;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Terminal;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Draws signals, rate and gaps on the terminal's alternate screen, and leaves it when closed. */
public final class LiveView implements AutoCloseable {
  private static final long FRAME_NANOS = 100_000_000;
  private static final int SILENT_FRAMES_TO_SWITCH = 20;
  private static final int MIN_COLUMNS = Panel.MARGIN + 10;
  private static final int MIN_ROWS = 6;

  private final Console console;
  private final RateHistory rates = new RateHistory(System.nanoTime());
  private Signals signals = Signals.UNDECLARED;
  private SignalPlot plot = new SignalPlot(signals);
  private @Nullable Object followed;
  private int silentFrames;
  private long lastFrameNanos;
  private boolean entered;

  public LiveView(Console console) {
    this.console = console;
  }

  /** Takes a sample. Of several senders it follows the first, until that one falls silent. */
  @SuppressWarnings("ReferenceEquality") // Senders are compared by identity.
  public void add(Object sender, Signals ofSample, Sample sample, long missingBefore) {
    if (sender == followed
        ? !ofSample.equals(signals)
        : followed == null || silentFrames >= SILENT_FRAMES_TO_SWITCH) {
      followed = sender;
      signals = ofSample;
      plot = new SignalPlot(signals);
    }
    if (sender == followed) {
      plot.add(sample, missingBefore);
      silentFrames = 0;
    }
  }

  public boolean isDue() {
    return !entered || System.nanoTime() - lastFrameNanos >= FRAME_NANOS;
  }

  /** Draws every row at the window's present size, which also wipes out any log line. */
  public void draw(ReceiverStatus status) {
    lastFrameNanos = System.nanoTime();
    silentFrames++;
    rates.update(status, lastFrameNanos);
    List<String> lines =
        console.terminal().size().map(size -> frame(status, size)).orElse(List.of());
    String start = (entered ? "" : Ansi.ENTER) + Ansi.HOME;
    entered = true;
    // Clear each row before writing it: clearing after a full row erases its last character.
    console.print(
        start + Ansi.CLEAR_TO_LINE_END + String.join("\r\n" + Ansi.CLEAR_TO_LINE_END, lines));
  }

  @Override
  public void close() {
    if (entered) {
      entered = false;
      console.print(Ansi.LEAVE);
    }
  }

  List<String> frame(ReceiverStatus status, Terminal.Size size) {
    List<String> lines = new ArrayList<>();
    lines.add(headline(status, size.columns()));
    if (size.columns() >= MIN_COLUMNS && size.rows() >= MIN_ROWS) {
      String rate = String.format(Locale.ROOT, "%-14s%9.0f /s", "rate", rates.perSecond());
      lines.add(
          rate
              + " ".repeat(Panel.MARGIN - rate.length())
              + rates.bars(size.columns() - Panel.MARGIN));
      lines.addAll(plot.draw(size.columns(), size.rows() - 3));
    }
    while (lines.size() < size.rows() - 1) {
      lines.add("");
    }
    if (lines.size() < size.rows()) {
      lines.add(Ansi.paint(Ansi.YELLOW, cut(SafeText.oneLine(status.message()), size.columns())));
    }
    return lines;
  }

  private static String headline(ReceiverStatus status, int columns) {
    String peers =
        status.peers() == 0
            ? "waiting"
            : status.peers() + (status.peers() == 1 ? " peer" : " peers");
    String text =
        String.format(
            Locale.ROOT,
            "%s   %,d records   %,d gaps (%,d missing)   %,d rejected",
            peers,
            status.records(),
            status.gaps(),
            status.missing(),
            status.rejected());
    return Ansi.paint(Ansi.BOLD, cut(text, columns));
  }

  private static String cut(String text, int columns) {
    return text.substring(0, Math.min(text.length(), columns));
  }
}
