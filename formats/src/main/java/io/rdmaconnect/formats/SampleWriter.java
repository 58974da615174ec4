package io.rdmaconnect.formats;

import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;

/** Writes samples to a file through a buffer of its own. The caller closes the stream. */
public final class SampleWriter implements Flushable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final SampleCodec codec;
  private final OutputStream out;
  private final ByteSink buffer = new ByteSink();
  private boolean begun;
  private int blockStart;
  private int blockSamples;

  SampleWriter(SampleCodec codec, OutputStream out) {
    this.codec = codec;
    this.out = out;
  }

  /** Writes the whole sample, or none of it if the format cannot hold it. */
  public void write(Sample sample) throws IOException {
    int start = buffer.size();
    try {
      Sample conformed = codec.conformedCopy(sample);
      if (!begun) {
        codec.beginFile(conformed, buffer);
        blockStart = buffer.size();
      }
      codec.encodeInFile(conformed, buffer);
      begun = true;
      blockSamples++;
    } catch (FormatException fault) {
      buffer.truncate(start);
      throw codec.cannotWrite(sample, fault);
    }
    if (buffer.size() >= BUFFER_BYTES) {
      drain();
    }
  }

  @Override
  public void flush() throws IOException {
    drain();
    out.flush();
  }

  /** Completes the file and flushes it. */
  public void finish() throws IOException {
    if (!begun) {
      codec.beginFile(null, buffer);
      begun = true;
    }
    flush();
  }

  private void drain() throws IOException {
    if (blockSamples > 0) {
      codec.sealBlock(blockStart, blockSamples, buffer);
    }
    blockStart = 0;
    blockSamples = 0;
    buffer.writeTo(out);
    buffer.clear();
  }
}
