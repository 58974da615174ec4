package io.rdmaconnect.formats.avro;

import io.rdmaconnect.formats.FormatException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Shows Avro's reader the header, and then one whole block at a time. Left alone, it waits for 8
 * KiB of a pipe, allocates any size that a file claims, and takes a cut-off block for the end.
 */
final class WholeBlocks extends SeekableByteArrayInput {
  private static final int MAX_BYTES = 8 << 20;

  private final Marked file;
  private final BinaryDecoder framing;

  WholeBlocks(InputStream in) {
    super(new byte[0]);
    file = new Marked(in);
    framing = DecoderFactory.get().directBinaryDecoder(file, null);
  }

  static FormatException damaged(String cause) {
    return new FormatException(
        "It is not a whole Avro container file, plain or deflated (%s). Check the format, and that the file was not cut short."
            .formatted(cause));
  }

  boolean isFresh() {
    return pos == 0 && count > 0;
  }

  /** Waits for the next part of the file. False at its end. */
  boolean advance() throws IOException {
    file.mark(MAX_BYTES + 64);
    if (file.read() < 0) {
      return false;
    }
    file.reset();
    try {
      if (count == 0) {
        skipHeader();
      } else {
        framing.readLong();
        framing.skipBytes();
      }
      framing.skipFixed(DataFileConstants.SYNC_SIZE);
    } catch (EOFException | InvalidNumberEncodingException | AvroRuntimeException fault) {
      throw damaged("it ends within a block, or a length is wrong");
    }
    buf = file.sinceMark();
    count = buf.length;
    pos = 0;
    return true;
  }

  private void skipHeader() throws IOException {
    if (!Arrays.equals(file.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
      throw damaged("it does not start with Obj");
    }
    for (long entries; (entries = framing.skipMap()) != 0; ) {
      for (; entries > 0; entries--) {
        framing.skipString();
        framing.skipBytes();
      }
    }
  }

  private static final class Marked extends BufferedInputStream {
    Marked(InputStream in) {
      super(in);
    }

    @Override
    public synchronized long skip(long bytes) throws IOException {
      if (markpos < 0 || bytes > marklimit - (pos - markpos)) {
        throw new FormatException(
            "A block is damaged, or larger than 8 MiB. Write the file with smaller blocks.");
      }
      return super.skip(bytes);
    }

    byte[] sinceMark() {
      return Arrays.copyOfRange(buf, markpos, pos);
    }
  }
}
