package io.rdmaconnect.cli.send;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.input.InputFile;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.JsonLineReader;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.OutboundRecord;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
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

  private final InputFile file;
  private final RecordEncoder encoder;
  private final Reader reader;
  private final Supplier<String> position;
  private final JsonLine line = new JsonLine();
  private final Supplier<Signals> signals;
  private @Nullable BooleanSupplier first;
  private long nextSequence;

  FileInput(InputFile file, RecordEncoder encoder, Console console) {
    this.file = file;
    this.encoder = encoder;
    if (file.format().equals(JSONL)) {
      var lines = new JsonLineReader(file.open(() -> {}), file.target().signals());
      reader = lines::read;
      position = lines::position;
      signals = () -> Signals.UNDECLARED;
    } else {
      SampleReader samples = file.openSamples(() -> {});
      reader = into -> samples.read(into.setSample(into.sample()).sample());
      position = samples::position;
      signals = samples::signals;
    }
    console.stop().closeOnStop(file);
  }

  /** The format that a file's name suggests. */
  static String formatOf(Path file) {
    return InputFile.formatOf(file).orElse(JSONL);
  }

  @Override
  public Description description() {
    return encoder.describe(this::named);
  }

  /** The signals that the file names. It reads the first record for them, if the format has any. */
  private Signals named() {
    if (!file.format().equals(JSONL) && first == null) {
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
      throw Failure.cannot("read " + file.name(), e);
    } catch (OutOfMemoryError e) {
      throw file.tooLarge(e);
    } catch (FormatException e) {
      throw Failure.of(
          "Cannot read %s as %s. %s\nIf it has another format, name that with --input-format."
              .formatted(file.name(), file.format(), e.getMessage()),
          e);
    }
  }

  @Override
  public boolean mayWait() {
    return !file.isRegular();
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
    return position.get() + " of " + file.name();
  }

  @Override
  public void close() {
    file.close();
  }
}
