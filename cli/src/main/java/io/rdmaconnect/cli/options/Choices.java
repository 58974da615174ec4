package io.rdmaconnect.cli.options;

import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.LinkKey;
import java.util.Iterator;

/** The values that options accept, for help and shell completion. */
public final class Choices {
  private Choices() {}

  /** For {@code --transport}. */
  public static final class Transports implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return LinkKey.TRANSPORT.value().choices().iterator();
    }
  }

  /** For {@code --protocol}. */
  public static final class Protocols implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return LinkKey.PROTOCOL.value().choices().stream()
          .filter(name -> !name.equals("auto"))
          .iterator();
    }
  }

  /** The formats of a file. */
  public static final class SampleFormats implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Formats.sampleFormats().iterator();
    }
  }

  /** The formats of a link. */
  public static final class LinkFormats implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Formats.names().stream().filter(name -> !name.equals(Formats.CONVERTER)).iterator();
    }
  }
}
