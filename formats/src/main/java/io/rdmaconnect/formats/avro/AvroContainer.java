package io.rdmaconnect.formats.avro;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.io.DatumReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads a container file with Avro's reader. That takes a cut-off block, and an empty one, for the
 * end of the file, so this class checks where the last whole block ended.
 */
final class AvroContainer implements SampleReader {
  private final Input input;
  private final Signals signals;
  private @Nullable Blocks blocks;
  private long count;

  AvroContainer(InputStream in, Signals signals) {
    this.input = new Input(in);
    this.signals = signals;
  }

  @Override
  public boolean read(Sample into) throws IOException {
    count++;
    try {
      blocks = blocks == null ? new Blocks(input, new AvroRecordReader(signals)) : blocks;
      if (!blocks.hasRecord()) {
        return false;
      }
      blocks.next(into);
      return true;
    } catch (FormatException fault) {
      throw fault;
    } catch (UncheckedIOException fault) {
      throw fault.getCause();
    } catch (IOException | RuntimeException | LinkageError | VirtualMachineError fault) {
      // Avro allocates any size that a file claims, and loads a library for some compressions.
      if (input.tell() == 0) {
        return false;
      }
      throw new FormatException(
          "It is not a whole Avro container file, plain or deflated (%s). Check the format, and that the file was not cut short."
              .formatted(SafeText.shorten(String.valueOf(fault.getMessage()), 200)));
    }
  }

  @Override
  public String position() {
    return "Sample " + count;
  }

  private static final class Blocks extends DataFileReader<Sample> {
    Blocks(Input input, DatumReader<Sample> records) throws IOException {
      super(input, records);
    }

    boolean hasRecord() throws IOException {
      while (!hasNext()) {
        long wholeBytes = previousSync();
        if (wholeBytes == tell()) {
          return false;
        }
        blockFinished();
        if (getBlockCount() != 0 || previousSync() - wholeBytes <= DataFileConstants.SYNC_SIZE) {
          throw new IOException("It ends within a block");
        }
      }
      return true;
    }
  }

  /** Counts a stream's bytes. Reading straight through never seeks, so a pipe will do. */
  private static final class Input implements SeekableInput {
    private final InputStream in;
    private long bytes;

    Input(InputStream in) {
      this.in = in;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      try {
        int count = in.read(into, offset, length);
        bytes += Math.max(count, 0);
        return count;
      } catch (IOException fault) {
        throw new UncheckedIOException(fault);
      }
    }

    @Override
    public long tell() {
      return bytes;
    }

    @Override
    public long length() {
      return bytes;
    }

    @Override
    public void seek(long position) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
  }
}
