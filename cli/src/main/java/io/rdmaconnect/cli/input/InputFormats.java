package io.rdmaconnect.cli.input;

import io.rdmaconnect.formats.Comtrade;
import io.rdmaconnect.formats.Formats;
import java.util.Iterator;
import java.util.stream.Stream;

/** The formats that can be read from a file, for help and shell completion. */
public record InputFormats() implements Iterable<String> {
  @Override
  public Iterator<String> iterator() {
    return Stream.concat(Formats.sampleFormats().stream(), Stream.of(Comtrade.FORMAT)).iterator();
  }
}
