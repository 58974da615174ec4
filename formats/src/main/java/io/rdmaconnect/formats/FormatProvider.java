package io.rdmaconnect.formats;

import java.io.IOException;
import java.io.InputStream;
import java.util.SequencedMap;
import java.util.ServiceLoader;
import java.util.function.Function;

/** Not for users. This package reaches the codecs through it, and so depends on none of them. */
public abstract class FormatProvider {
  // Not the thread's context loader, which in a Connect worker may be another plugin's.
  static final FormatProvider INSTANCE =
      ServiceLoader.load(FormatProvider.class, FormatProvider.class.getClassLoader())
          .findFirst()
          .orElseThrow(
              () -> new IllegalStateException("rdma-formats lacks its META-INF/services."));

  /** Does the work of one {@link JsonLine}. */
  public interface LineSyntax {
    void write(JsonLine line, ByteSink out);

    void parse(byte[] bytes, int from, int length, Signals signals, JsonLine into);
  }

  /** Does the work of one {@link JsonLineReader}. */
  public interface LineSource {
    boolean read(JsonLine into) throws IOException;

    String position();
  }

  protected FormatProvider() {}

  /** Each format that holds samples, by name, in the order of the manual. */
  protected abstract SequencedMap<String, Function<FormatSettings, SampleCodec>> codecs();

  protected abstract LineSyntax newLineSyntax();

  protected abstract LineSource openLines(InputStream in, Signals signals, int maxLineChars);

  protected abstract SampleReader openComtrade(
      InputStream config, Comtrade.DataFile data, Signals signals, FileOptions options);
}
