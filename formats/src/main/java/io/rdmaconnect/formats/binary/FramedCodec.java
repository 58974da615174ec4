package io.rdmaconnect.formats.binary;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.SampleReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A binary format in which the first bytes of a sample, or the signals, give its length. */
abstract class FramedCodec extends SampleCodec {
  FramedCodec(FormatSettings settings) {
    super(settings);
  }

  /** How many bytes {@link #frameBytes} needs to see. */
  abstract int headerBytes();

  /** The whole length of the sample that starts here. */
  abstract int frameBytes(byte[] bytes, int from);

  abstract void decodeSample(byte[] bytes, int from, int to, Sample into);

  @Override
  protected final void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    if (!holdsSeveral()) {
      decodeSample(bytes, from, to, into.add());
      return;
    }
    for (int at = from; at < to; ) {
      require(headerBytes(), to - at);
      int length = frameBytes(bytes, at);
      require(length, to - at);
      decodeSample(bytes, at, at + length, into.add());
      at += length;
    }
  }

  static void require(int needed, int left) {
    if (left < needed) {
      throw new FormatException(
          ("A sample needs at least %d bytes, and only %d are there. Check that the data is whole,"
                  + " and that format and signals match the sender's.")
              .formatted(needed, left));
    }
  }

  /** For a format with no length of its own: a file can only be cut by the signal list. */
  final void requireSignals() {
    if (!signals.isDeclared()) {
      throw new FormatException(
          "This format does not mark where a sample ends. Give the signals, such as 3f2i.");
    }
  }

  @Override
  protected final SampleReader openFile(InputStream in) {
    return new FrameReader(new BufferedInputStream(in, 1 << 16));
  }

  private final class FrameReader implements SampleReader {
    private final InputStream in;
    private final ByteSink frame = new ByteSink();
    private long count;
    private long start;

    FrameReader(InputStream in) {
      this.in = in;
    }

    @Override
    public boolean read(Sample into) throws IOException {
      int first = in.read();
      if (first < 0) {
        return false;
      }
      count++;
      start += frame.size();
      frame.clear().put(first);
      fillTo(headerBytes());
      fillTo(frameBytes(frame.array(), 0));
      decodeSample(frame.array(), 0, frame.size(), into);
      return true;
    }

    private void fillTo(int length) throws IOException {
      int missing = length - frame.size();
      if (missing > 0) {
        int at = frame.claim(missing);
        require(length, at + in.readNBytes(frame.array(), at, missing));
      }
    }

    @Override
    public String position() {
      return "Sample " + count + ", at byte " + start;
    }
  }
}
