package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Avro's object container file. Avro's own reader allocates whatever size a file claims, so a
 * damaged file would end in an OutOfMemoryError; this one bounds each size.
 */
final class AvroContainer implements SampleReader {
  private static final byte[] MAGIC = {'O', 'b', 'j', 1};

  /** Fixed, so that the same samples give the same file. */
  private static final byte[] SYNC = HexFormat.of().parseHex("9c3e71d4a85b026fe1c7385db0649af2");

  private static final String SCHEMA_KEY = "avro.schema";
  private static final String CODEC_KEY = "avro.codec";
  private static final int MAX_BLOCK_BYTES = 8 << 20;

  private final BufferedInputStream file;
  private final BinaryDecoder in;
  private final Signals signals;
  private final byte[] sync = new byte[SYNC.length];
  private @Nullable AvroRecordReader records;
  private BinaryDecoder block = DecoderFactory.get().binaryDecoder(new byte[0], null);
  private boolean deflated;
  private long leftInBlock;
  private long count;

  AvroContainer(InputStream in, Signals signals) {
    this.file = new BufferedInputStream(in);
    this.in = DecoderFactory.get().directBinaryDecoder(file, null);
    this.signals = signals;
  }

  static void writeHeader(Schema schema, ByteSink out) {
    AvroCodec.putLong(2, out.put(MAGIC));
    for (String text : List.of(SCHEMA_KEY, schema.toString(), CODEC_KEY, "null")) {
      byte[] bytes = text.getBytes(UTF_8);
      AvroCodec.putLong(bytes.length, out);
      out.put(bytes);
    }
    out.put(0).put(SYNC);
  }

  static void writeBlock(int samples, ByteSink records, ByteSink out) {
    AvroCodec.putLong(samples, out);
    AvroCodec.putLong(records.size(), out);
    out.put(records.array(), 0, records.size()).put(SYNC);
  }

  @Override
  public boolean read(Sample into) throws IOException {
    count++;
    try {
      if (records == null) {
        if (atEnd()) {
          return false;
        }
        records = readHeader();
      }
      while (leftInBlock == 0) {
        if (!block.isEnd()) {
          throw damaged();
        } else if (atEnd()) {
          return false;
        }
        readBlock();
      }
      leftInBlock--;
      records.read(block, into);
      return true;
    } catch (EOFException
        | ZipException
        | InvalidNumberEncodingException
        | AvroRuntimeException fault) {
      throw damaged().at(position());
    } catch (FormatException fault) {
      throw fault.at(position());
    }
  }

  @Override
  public String position() {
    return "Sample " + count;
  }

  private static FormatException damaged() {
    return new FormatException(
        "It is not a whole Avro container file. Check the format, and that the file was not cut short.");
  }

  private boolean atEnd() throws IOException {
    file.mark(1);
    boolean end = file.read() < 0;
    file.reset();
    return end;
  }

  private AvroRecordReader readHeader() throws IOException {
    if (!Arrays.equals(file.readNBytes(MAGIC.length), MAGIC)) {
      throw damaged();
    }
    String schema = "";
    String codec = "null";
    for (long entries; (entries = in.readLong()) != 0; ) {
      if (entries < 0) {
        in.readLong();
      }
      for (long left = entries; left != 0; left -= Long.signum(entries)) {
        String key = new String(readBytes(), UTF_8);
        String value = new String(readBytes(), UTF_8);
        schema = key.equals(SCHEMA_KEY) ? value : schema;
        codec = key.equals(CODEC_KEY) ? value : codec;
      }
    }
    in.readFixed(sync);
    deflated = codec.equals("deflate");
    if (!deflated && !codec.equals("null")) {
      throw new FormatException(
          "The file is compressed with "
              + FormatException.quote(codec)
              + ". Write it with deflate, or with none.");
    }
    return new AvroRecordReader(parseSchema(schema), signals);
  }

  private static Schema parseSchema(String text) {
    try (JsonParser json = Json.FACTORY.createParser(text)) {
      // This bounds the depth, before Avro's parser recurses into it.
      json.nextToken();
      json.skipChildren();
      return new Schema.Parser().parse(text);
    } catch (IOException | RuntimeException | StackOverflowError fault) {
      throw new FormatException(
          "The file's schema is not valid Avro: "
              + FormatException.printable(String.valueOf(fault.getMessage()), 200));
    }
  }

  private void readBlock() throws IOException {
    leftInBlock = in.readLong();
    byte[] bytes = readBytes();
    if (leftInBlock < 0 || !Arrays.equals(file.readNBytes(sync.length), sync)) {
      throw damaged();
    }
    if (deflated) {
      try (Inflater inflater = new Inflater(true)) {
        bytes =
            new InflaterInputStream(new ByteArrayInputStream(bytes), inflater)
                .readNBytes(MAX_BLOCK_BYTES + 1);
      }
      checkSize(bytes.length);
    }
    block = DecoderFactory.get().binaryDecoder(bytes, block);
  }

  private byte[] readBytes() throws IOException {
    long length = in.readLong();
    checkSize(length);
    byte[] bytes = file.readNBytes((int) length);
    if (bytes.length < length) {
      throw damaged();
    }
    return bytes;
  }

  private static void checkSize(long length) {
    if (length < 0 || length > MAX_BLOCK_BYTES) {
      throw new FormatException(
          "A block is damaged, or larger than 8 MiB. Write the file with smaller blocks.");
    }
  }
}
