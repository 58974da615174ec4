package io.rdmaconnect.cli.send;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.console.Input;
import io.rdmaconnect.cli.options.FileKinds;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.JsonLineReader;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.OutboundRecord;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The records of a file or of standard input, read as they are needed. */
final class FileInput implements RecordInput {
  /** The only format that can hold keys, bytes and tombstones. */
  private static final String JSONL = "jsonl";

  private interface Reader {
    boolean read(JsonLine into) throws IOException;
  }

  private final String name;
  private final String format;
  private final InputStream in;
  private final RecordEncoder encoder;
  private final Reader reader;
  private final Supplier<String> position;
  private final JsonLine line = new JsonLine();
  private final Supplier<Signals> signals;
  private @Nullable BooleanSupplier first;
  private long nextSequence;

  /** Opens the file, or standard input for {@code -}. */
  FileInput(Path file, FormatSettings settings, RecordEncoder encoder, Console console) {
    boolean standard = file.toString().equals("-");
    name = standard ? "standard input" : file.toString();
    format = settings.format();
    this.encoder = encoder;
    try {
      in = new Input(standard ? console.in() : FileChannel.open(file), () -> {});
    } catch (IOException e) {
      throw Failure.cannot("read " + name, e);
    }
    console.stop().closeOnStop(in);
    if (format.equals(JSONL)) {
      var lines = new JsonLineReader(in, settings.signals());
      reader = lines::read;
      position = lines::position;
      signals = () -> Signals.UNDECLARED;
    } else {
      SampleReader samples = settings.newCodec().reader(in);
      reader = into -> samples.read(into.setSample(into.sample()).sample());
      position = samples::position;
      signals = samples::signals;
    }
  }

  /** The format that a file's name suggests. */
  static String formatOf(Path file) {
    return FileKinds.formatOf(file).orElse(JSONL);
  }

  @Override
  public Description description() {
    return encoder.describe(this::named);
  }

  /** The signals that the file names. It reads the first record for them, if the format has any. */
  private Signals named() {
    if (!format.equals(JSONL) && first == null) {
      try {
        boolean found = advance();
        first = () -> found;
      } catch (Failure fault) {
        first =
            () -> {
              throw fault;
            };
      }
    }
    return signals.get();
  }

  @Override
  public boolean advance() {
    BooleanSupplier readAhead = first;
    if (readAhead != null) {
      first = null;
      return readAhead.getAsBoolean();
    }
    try {
      boolean found = reader.read(line);
      if (found && line.content() == JsonLine.Content.NONE) {
        throw new FormatException("It has neither values nor value.").at(position.get());
      }
      return found;
    } catch (ClosedChannelException stopped) {
      return false;
    } catch (IOException e) {
      throw Failure.cannot("read " + name, e);
    } catch (FormatException e) {
      throw Failure.of(
          "Cannot read %s as %s. %s\nIf it has another format, name that with --input-format."
              .formatted(name, format, e.getMessage()),
          e);
    }
  }

  @Override
  public OutboundRecord record() {
    if (line.content() == JsonLine.Content.BYTES) {
      return encoder.ofBytes(line.value(), line.key());
    }
    Sample sample = line.sample();
    if (!sample.hasSequence()) {
      sample.setSequence(nextSequence);
    }
    nextSequence = sample.sequence() + 1;
    return encoder.ofSample(sample, line.key());
  }

  @Override
  public String position() {
    return position.get() + " of " + name;
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw Failure.cannot("close " + name, e);
    }
  }
}
