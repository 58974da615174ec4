package io.rdmaconnect.cli.input;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.console.Input;
import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.cli.options.FileKinds;
import io.rdmaconnect.cli.options.FormatPair;
import io.rdmaconnect.formats.Comtrade;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.SampleReader;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** A file, or standard input, with its format and the options for reading it. */
public final class InputFile implements Closeable {
  public static final Path STANDARD_INPUT = Path.of("-");

  private static final Set<String> COMTRADE_FLAGS =
      Set.of(
          FileOptions.TIME_COLUMN,
          FileOptions.TIME_ZONE,
          FileOptions.SAMPLE_RATE,
          FileOptions.COLUMNS,
          FileOptions.ENCODING);

  private final Path path;
  private final boolean isComtrade;
  private final FormatPair formats;
  private final FileOptions options;
  private final Console console;
  private final List<InputStream> opened = new CopyOnWriteArrayList<>();

  /** Checks the options, and opens nothing yet. {@code to} is the format that is written. */
  public InputFile(
      Path path,
      CommandConfig keys,
      FormatPair.Side from,
      FormatPair.Side to,
      FileOptions options,
      Console console) {
    isComtrade = from.format().strip().equalsIgnoreCase(Comtrade.FORMAT);
    if (isComtrade && !from.options().isEmpty()) {
      throw Failure.usage("The format comtrade has no options of that kind. Its .cfg says it all.");
    }
    this.path =
        isComtrade && FileKinds.extensionOf(path).equals("dat")
            ? ComtradeFiles.beside(path, "cfg").orElseThrow(() -> lacks(path, "cfg"))
            : path;
    this.options = options;
    this.console = console;
    // COMTRADE has no keys of its own, and takes only the signals from these.
    formats = FormatPair.of(keys, isComtrade ? to : from, to);
    for (String flag : options.flags()) {
      if (isComtrade ? !COMTRADE_FLAGS.contains(flag) : !FormatKey.HEADER.appliesTo(format())) {
        throw Failure.usage(
            "%s does not apply to the format %s. Leave it out, or name the format csv."
                .formatted(flag, format()));
      }
    }
  }

  /** The format that a file's name suggests. */
  public static Optional<String> formatOf(Path file) {
    return ComtradeFiles.isRecording(file)
        ? Optional.of(Comtrade.FORMAT)
        : FileKinds.formatOf(file);
  }

  public String name() {
    return path.equals(STANDARD_INPUT) ? "standard input" : path.toString();
  }

  /** Whether it is all there, unlike a pipe or a terminal. */
  public boolean isRegular() {
    return !path.equals(STANDARD_INPUT) && Files.isRegularFile(path);
  }

  public String format() {
    return isComtrade ? Comtrade.FORMAT : formats.from().format();
  }

  public boolean holdsSamples() {
    return isComtrade || formats.from().hasCodec();
  }

  /** The format that is written, with the same signals. */
  public FormatSettings target() {
    return formats.to();
  }

  /** Calls {@code beforeWaiting} before each read, so that the output keeps up with a live pipe. */
  public InputStream open(Flushable beforeWaiting) {
    return open(path, beforeWaiting);
  }

  public SampleReader openSamples(Flushable beforeWaiting) {
    InputStream in = open(beforeWaiting);
    if (!isComtrade) {
      return formats.from().withFileOptions(options).newCodec().reader(in);
    }
    Comtrade.DataFile data =
        () ->
            open(
                ComtradeFiles.beside(path, "dat").orElseThrow(() -> lacks(path, "dat")),
                beforeWaiting);
    return Comtrade.reader(in, data, formats.to().signals(), options);
  }

  private InputStream open(Path file, Flushable beforeWaiting) {
    try {
      var in =
          new Input(
              file.equals(STANDARD_INPUT) ? console.in() : FileChannel.open(file), beforeWaiting);
      opened.add(in);
      return in;
    } catch (IOException e) {
      throw Failure.cannot("read " + file, e);
    }
  }

  private static Failure lacks(Path file, String extension) {
    return Failure.of(
        file.equals(STANDARD_INPUT)
            ? "A .cfg needs the .dat beside it, which standard input has not. Name the .cfg with --input."
            : "There is no .%s beside %s. A COMTRADE recording has a .cfg and a .dat of one name."
                .formatted(extension, file));
  }

  /** For an input that is within its reader's limits, but whose one record fills a small heap. */
  public Failure tooLarge(OutOfMemoryError cause) {
    return Failure.of(
        "A line or block of %s needs more than the heap of %d MiB. Check the format, or give more, as with JAVA_OPTS=-Xmx1g."
            .formatted(name(), Runtime.getRuntime().maxMemory() >> 20),
        cause);
  }

  @Override
  public void close() {
    try {
      for (InputStream in : opened) {
        in.close();
      }
    } catch (IOException e) {
      throw Failure.cannot("close " + name(), e);
    }
  }
}
