package io.rdmaconnect.cli.export;

import io.rdmaconnect.formats.Sample;
import java.io.IOException;

/** Writes one kind of file. It is given samples in the order of time. */
interface Exporter {
  /**
   * Takes a sample, which is valid only during the call.
   *
   * @param stream the sample's stream, as an index into {@link Streams}
   * @param time in nanoseconds since 1970
   */
  void write(int stream, long time, Sample sample) throws IOException;

  /** Completes what it wrote. After a failure it is not called. */
  void finish() throws IOException;
}
