package io.rdmaconnect.cli.options;

import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.LinkKey;
import java.util.Iterator;

/** The values that options accept, for help and shell completion. */
public interface Choices {
  record Transports() implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return LinkKey.TRANSPORT.value().choices().iterator();
    }
  }

  record Protocols() implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return LinkKey.PROTOCOL.value().choices().stream()
          .filter(it -> !it.equals("auto"))
          .iterator();
    }
  }

  /** The formats of a file. */
  record SampleFormats() implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Formats.sampleFormats().iterator();
    }
  }

  /** The formats of a link. */
  record LinkFormats() implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Formats.names().stream().filter(name -> !name.equals(Formats.CONVERTER)).iterator();
    }
  }
}
