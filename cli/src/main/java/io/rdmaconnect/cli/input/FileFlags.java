package io.rdmaconnect.cli.input;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a measurement file holds. */
public final class FileFlags {
  @Option(
      names = FileOptions.TIME_COLUMN,
      paramLabel = "COLUMN",
      description =
          "The time's column: its name, its number from 1, none, or villas for VILLASnode's four.")
  @Nullable String timeColumn;

  @Option(
      names = FileOptions.TIME_UNIT,
      paramLabel = "UNIT",
      description =
          "The unit of its numbers: ps, ns, us, ms, s, min, h or d. Default: the header's, else s.")
  @Nullable String timeUnit;

  @Option(
      names = FileOptions.TIME_ZONE,
      paramLabel = "ZONE",
      description = "The zone of dates that give none, such as UTC, +01:00 or Europe/Berlin.")
  @Nullable String timeZone;

  @Option(
      names = FileOptions.TIME_FORMAT,
      paramLabel = "PATTERN",
      description = "The pattern of dates that are not ISO 8601, such as 'dd/MM/yyyy HH:mm:ss'.")
  @Nullable String timeFormat;

  @Option(
      names = FileOptions.SAMPLE_RATE,
      paramLabel = "HZ",
      description = "The samples a second of a file with no time, from which each gets one.")
  @Nullable String sampleRate;

  @Option(
      names = FileOptions.COLUMNS,
      paramLabel = "LIST",
      description =
          "The columns or channels to read, in this order, such as Ua,Ub or 2-5 or 'rig.*'.")
  @Nullable String columns;

  @Option(
      names = FileOptions.SKIP_LINES,
      paramLabel = "N",
      description = "Pass over the first N lines.")
  @Nullable String skipLines;

  @Option(
      names = FileOptions.MISSING,
      paramLabel = "TEXT",
      description = "Read cells with this text, which may be '', as NaN.")
  @Nullable String missing;

  @Option(
      names = FileOptions.ENCODING,
      paramLabel = "NAME",
      description = "The encoding of text that is not Unicode, such as windows-1252.")
  @Nullable String encoding;

  public FileOptions parse(Console console) {
    Map<String, String> given = new HashMap<>();
    put(given, FileOptions.TIME_COLUMN, timeColumn);
    put(given, FileOptions.TIME_UNIT, timeUnit);
    put(given, FileOptions.TIME_ZONE, timeZone);
    put(given, FileOptions.TIME_FORMAT, timeFormat);
    put(given, FileOptions.SAMPLE_RATE, sampleRate);
    put(given, FileOptions.COLUMNS, columns);
    put(given, FileOptions.SKIP_LINES, skipLines);
    put(given, FileOptions.MISSING, missing);
    put(given, FileOptions.ENCODING, encoding);
    try {
      return FileOptions.parse(given, console::say);
    } catch (FormatException e) {
      throw Failure.usage(e.getMessage());
    }
  }

  private static void put(Map<String, String> given, String flag, @Nullable String value) {
    if (value != null) {
      given.put(flag, value);
    }
  }
}
