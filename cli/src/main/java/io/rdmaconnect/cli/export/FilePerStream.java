package io.rdmaconnect.cli.export;

import io.rdmaconnect.formats.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * For kinds of file that hold one stream. With several, {@code x.cfg} becomes {@code x.STREAM.cfg}.
 */
record FilePerStream(List<Exporter> files) implements Exporter {
  private static final int MAX_NAME_CHARS = 60;

  interface Opener {
    Exporter open(Streams.Stream stream, Path path) throws IOException;
  }

  static Exporter of(Streams streams, Path output, Opener opener) throws IOException {
    if (streams.list.size() == 1) {
      return opener.open(streams.list.getFirst(), output);
    }
    String name = String.valueOf(output.getFileName());
    int dot = name.contains(".") ? name.lastIndexOf('.') : name.length();
    var names = new UniqueNames();
    List<Exporter> files = new ArrayList<>();
    for (Streams.Stream stream : streams.list) {
      // A peer chooses its stream's name, which must not become a path.
      String safe = stream.name().replaceAll("[^A-Za-z0-9_-]", "_");
      String part = names.claim(safe.substring(0, Math.min(safe.length(), MAX_NAME_CHARS)));
      files.add(
          opener.open(
              stream,
              output.resolveSibling(name.substring(0, dot) + "." + part + name.substring(dot))));
    }
    return new FilePerStream(files);
  }

  @Override
  public void write(int stream, long time, Sample sample) throws IOException {
    files.get(stream).write(0, time, sample);
  }

  @Override
  public void finish() throws IOException {
    for (Exporter file : files) {
      file.finish();
    }
  }
}
