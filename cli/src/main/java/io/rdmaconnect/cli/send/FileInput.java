package io.rdmaconnect.cli.send;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.console.Input;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.JsonLineReader;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.transport.OutboundRecord;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Locale;

/** The records of a file or of standard input, read as they are needed. */
abstract class FileInput implements RecordInput {
  private static final String JSONL = "jsonl";

  private final String name;
  private final String format;
  private final InputStream in;

  private FileInput(String name, String format, InputStream in) {
    this.name = name;
    this.format = format;
    this.in = in;
  }

  /** The format that a file's name suggests. */
  static String formatOf(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    String extension = name.substring(name.lastIndexOf('.') + 1);
    return switch (extension) {
      case "csv", "tsv", "json", "avro" -> extension;
      case "dat" -> "villas.human";
      default -> JSONL;
    };
  }

  /** Opens the file, or standard input for {@code -}. */
  static RecordInput open(
      Path file, FormatSettings format, RecordEncoder encoder, Console console) {
    boolean standard = file.toString().equals("-");
    String name = standard ? "standard input" : file.toString();
    InputStream in;
    try {
      in = new Input(standard ? console.in() : FileChannel.open(file), () -> {});
    } catch (IOException e) {
      throw Failure.cannot("read " + name, e);
    }
    console.stop().closeOnStop(in);
    return format.format().equals(JSONL)
        ? new Lines(name, format, in, encoder)
        : new Samples(name, format, in, encoder);
  }

  abstract boolean read() throws IOException;

  abstract String readerPosition();

  @Override
  public final boolean advance() {
    try {
      return read();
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
  public final String position() {
    return readerPosition() + " of " + name;
  }

  @Override
  public final void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw Failure.cannot("close " + name, e);
    }
  }

  /** Reads {@code jsonl}, the only format that can hold keys, bytes and tombstones. */
  private static final class Lines extends FileInput {
    private final JsonLineReader reader;
    private final RecordEncoder encoder;
    private final JsonLine line = new JsonLine();
    private long nextSequence;

    Lines(String name, FormatSettings format, InputStream in, RecordEncoder encoder) {
      super(name, format.format(), in);
      this.reader = new JsonLineReader(in, format.signals());
      this.encoder = encoder;
    }

    @Override
    boolean read() throws IOException {
      boolean found = reader.read(line);
      if (found && line.content() == JsonLine.Content.NONE) {
        throw new FormatException("It has neither values nor value.").at(readerPosition());
      }
      return found;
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
    String readerPosition() {
      return reader.position();
    }
  }

  private static final class Samples extends FileInput {
    private final SampleReader reader;
    private final RecordEncoder encoder;
    private final Sample sample = new Sample();

    Samples(String name, FormatSettings format, InputStream in, RecordEncoder encoder) {
      super(name, format.format(), in);
      this.reader = format.newCodec().reader(in);
      this.encoder = encoder;
    }

    @Override
    boolean read() throws IOException {
      return reader.read(sample);
    }

    @Override
    public OutboundRecord record() {
      return encoder.ofSample(sample, null);
    }

    @Override
    String readerPosition() {
      return reader.position();
    }
  }
}
