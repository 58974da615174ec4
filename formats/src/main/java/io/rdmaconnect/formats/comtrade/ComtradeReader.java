package io.rdmaconnect.formats.comtrade;

import io.rdmaconnect.formats.Comtrade;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.Lines;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens a recording at the first read, and says where a fault is. */
public final class ComtradeReader implements SampleReader {
  private final BufferedInputStream in;
  private final Comtrade.DataFile data;
  private final Signals signals;
  private final FileOptions options;
  private Supplier<String> position = () -> "Line 1";
  private @Nullable Recording recording;

  public ComtradeReader(
      InputStream config, Comtrade.DataFile data, Signals signals, FileOptions options) {
    this.in = new BufferedInputStream(config);
    this.data = data;
    this.signals = signals;
    this.options = options;
  }

  @Override
  public boolean read(Sample into) throws IOException {
    try {
      recording = recording == null ? open() : recording;
      return recording.read(into.clear());
    } catch (FormatException fault) {
      throw fault.at(position());
    }
  }

  private Recording open() throws IOException {
    CombinedFile combined = CombinedFile.isAt(in) ? CombinedFile.read(in) : null;
    Lines lines =
        Lines.ofFile(
            combined == null ? in : combined.config(), '\n', ConfigParser.MAX_LINE_CHARS, options);
    position = lines::position;
    Config config = new ConfigParser(lines, options).parse();
    InputStream stored = combined == null ? new BufferedInputStream(data.open()) : in;
    Rows rows =
        config.type() == Config.DataType.ASCII
            ? new TextRows(stored, config, combined == null ? 0 : combined.lines())
            : new BinaryRows(stored, config);
    position = () -> "The configuration";
    var opened = new Recording(config, rows, signals, options);
    position = rows::position;
    return opened;
  }

  @Override
  public String position() {
    return position.get();
  }

  @Override
  public Signals signals() {
    return recording == null ? Signals.UNDECLARED : recording.signals();
  }
}
