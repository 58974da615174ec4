package io.rdmaconnect.formats;

import java.io.IOException;
import java.io.InputStream;

/** Reads IEEE C37.111 recordings. COMTRADE is a format of files alone, so it has no codec. */
public final class Comtrade {
  /** Its name on the command line. */
  public static final String FORMAT = "comtrade";

  /** Opens the {@code .dat} that belongs to a {@code .cfg}. */
  @FunctionalInterface
  public interface DataFile {
    InputStream open() throws IOException;
  }

  private Comtrade() {}

  /**
   * Reads a {@code .cfg} and its data, or a {@code .cff}, which holds both. Analog channels come
   * first, as floats, then status channels, as booleans. The caller closes the streams.
   */
  public static SampleReader reader(
      InputStream config, DataFile data, Signals signals, FileOptions options) {
    return FormatProvider.INSTANCE.openComtrade(config, data, signals, options);
  }
}
