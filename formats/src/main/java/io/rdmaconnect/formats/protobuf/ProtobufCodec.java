package io.rdmaconnect.formats.protobuf;

import static com.google.protobuf.CodedOutputStream.computeInt64Size;
import static com.google.protobuf.CodedOutputStream.computeUInt32Size;
import static com.google.protobuf.CodedOutputStream.computeUInt32SizeNoTag;
import static com.google.protobuf.CodedOutputStream.computeUInt64Size;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.codec.Limits;
import io.rdmaconnect.formats.codec.Lines;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** VILLASnode's protobuf message, field by field, so that no object is made for a value. */
public final class ProtobufCodec extends SampleCodec {
  // A tag is the field's number times 8, plus its wire type, which is 0 for a varint.
  private static final int MESSAGE_SAMPLE = 1 << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int SAMPLE_TYPE = 1 << 3;
  private static final int SAMPLE_SEQUENCE = 2 << 3;
  private static final int SAMPLE_ORIGIN = 3 << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int SAMPLE_VALUE = 100 << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int TIME_SECONDS = 1 << 3;
  private static final int TIME_NANOS = 2 << 3;
  private static final int VALUE_FLOAT = 1 << 3 | WIRETYPE_FIXED64;
  private static final int VALUE_INTEGER = 2 << 3;
  private static final int VALUE_BOOLEAN = 3 << 3;
  private static final int VALUE_COMPLEX = 4 << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int COMPLEX_REAL = 1 << 3 | WIRETYPE_FIXED32;
  private static final int COMPLEX_IMAGINARY = 2 << 3 | WIRETYPE_FIXED32;
  private static final int TYPE_DATA = 1;
  private static final int COMPLEX_BYTES = 2 * (1 + Float.BYTES);

  /** A value's two-byte tag and its one-byte length. */
  private static final int VALUE_HEAD_BYTES = 3;

  public ProtobufCodec(FormatSettings settings) {
    super(settings);
  }

  @Override
  protected void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    CodedInputStream in = CodedInputStream.newInstance(bytes, from, to - from);
    try {
      while (findSample(in)) {
        readSample(in, into.add());
      }
    } catch (IOException fault) {
      throw notProtobuf(fault);
    }
  }

  @Override
  protected SampleReader openFile(InputStream file) {
    CodedInputStream in = CodedInputStream.newInstance(file);
    return new SampleReader() {
      private long count;

      @Override
      public boolean read(Sample into) throws IOException {
        count++;
        in.resetSizeCounter();
        try {
          if (!findSample(in)) {
            return false;
          }
          readSample(in, into);
          return true;
        } catch (InvalidProtocolBufferException fault) {
          throw notProtobuf(fault);
        }
      }

      @Override
      public String position() {
        return "Sample " + count;
      }
    };
  }

  private static FormatException notProtobuf(IOException fault) {
    return new FormatException(
        "It is not a whole VILLASnode protobuf message. Check the format. The parser says: "
            + fault.getMessage());
  }

  private static boolean findSample(CodedInputStream in) throws IOException {
    int tag = in.readTag();
    // Passing over unknown fields here would make most foreign bytes an empty message.
    if (tag != 0 && tag != MESSAGE_SAMPLE) {
      throw new InvalidProtocolBufferException("Tag " + tag + " stands where a sample should.");
    }
    return tag != 0;
  }

  private static void readSample(CodedInputStream in, Sample into) throws IOException {
    int outer = enter(in);
    for (int tag; (tag = in.readTag()) != 0; ) {
      switch (tag) {
        case SAMPLE_TYPE -> checkType(in.readEnum());
        case SAMPLE_SEQUENCE -> into.setSequence(in.readUInt64());
        case SAMPLE_ORIGIN -> readOrigin(in, into);
        case SAMPLE_VALUE -> readValue(in, into);
        default -> in.skipField(tag);
      }
    }
    leave(in, outer);
  }

  private static void checkType(int type) {
    if (type != TYPE_DATA) {
      throw new FormatException("The sample's type is " + type + ". Send only type 1, data.");
    }
  }

  private static void readOrigin(CodedInputStream in, Sample into) throws IOException {
    int outer = enter(in);
    long seconds = 0;
    long nanos = 0;
    for (int tag; (tag = in.readTag()) != 0; ) {
      switch (tag) {
        case TIME_SECONDS -> seconds = in.readUInt64();
        case TIME_NANOS -> nanos = in.readUInt64();
        default -> in.skipField(tag);
      }
    }
    leave(in, outer);
    into.setOrigin(seconds, nanos);
  }

  private static void readValue(CodedInputStream in, Sample into) throws IOException {
    int outer = enter(in);
    int index = into.size();
    for (int tag; (tag = in.readTag()) != 0; ) {
      switch (tag) {
        case VALUE_FLOAT -> into.addFloat(in.readDouble());
        case VALUE_INTEGER -> into.addInteger(in.readInt64());
        case VALUE_BOOLEAN -> into.addBoolean(in.readBool());
        case VALUE_COMPLEX -> readComplex(in, into);
        default -> in.skipField(tag);
      }
    }
    leave(in, outer);
    if (into.size() != index + 1) {
      throw new FormatException(
          "Value " + index + " must have exactly one of its four fields set.");
    }
  }

  private static void readComplex(CodedInputStream in, Sample into) throws IOException {
    int outer = enter(in);
    float real = 0;
    float imaginary = 0;
    for (int tag; (tag = in.readTag()) != 0; ) {
      switch (tag) {
        case COMPLEX_REAL -> real = in.readFloat();
        case COMPLEX_IMAGINARY -> imaginary = in.readFloat();
        default -> in.skipField(tag);
      }
    }
    leave(in, outer);
    into.addComplex(real, imaginary);
  }

  private static int enter(CodedInputStream in) throws IOException {
    int length = in.readRawVarint32();
    if (length > Lines.MAX_SAMPLE_CHARS) {
      throw new InvalidProtocolBufferException("A field claims " + length + " bytes.");
    }
    return in.pushLimit(length);
  }

  private static void leave(CodedInputStream in, int outerLimit) throws IOException {
    if (in.getBytesUntilLimit() != 0) {
      throw new InvalidProtocolBufferException("The data ends in the middle of a sample.");
    }
    in.popLimit(outerLimit);
  }

  @Override
  protected void encodeSample(Sample sample, ByteSink sink) {
    int seconds = Limits.seconds32(sample);
    int timeBytes =
        computeUInt32Size(1, seconds) + computeUInt32Size(2, sample.originNanoOfSecond());
    int bytes =
        computeUInt32Size(1, TYPE_DATA) + computeUInt64Size(2, sample.sequence()) + 2 + timeBytes;
    for (int i = 0; i < sample.size(); i++) {
      bytes += VALUE_HEAD_BYTES + valueBytes(sample, i);
    }
    int total = 1 + computeUInt32SizeNoTag(bytes) + bytes;
    int at = sink.claim(total);
    CodedOutputStream out = CodedOutputStream.newInstance(sink.array(), at, total);
    try {
      writeVarint(out, MESSAGE_SAMPLE, bytes);
      writeVarint(out, SAMPLE_TYPE, TYPE_DATA);
      writeVarint(out, SAMPLE_SEQUENCE, sample.sequence());
      writeVarint(out, SAMPLE_ORIGIN, timeBytes);
      writeVarint(out, TIME_SECONDS, Integer.toUnsignedLong(seconds));
      writeVarint(out, TIME_NANOS, sample.originNanoOfSecond());
      for (int i = 0; i < sample.size(); i++) {
        writeVarint(out, SAMPLE_VALUE, valueBytes(sample, i));
        writeValue(sample, i, out);
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    out.checkNoSpaceLeft();
  }

  private static int valueBytes(Sample sample, int index) {
    return switch (sample.type(index)) {
      case FLOAT -> 1 + Double.BYTES;
      case INTEGER, BOOLEAN -> computeInt64Size(2, sample.getInteger(index));
      case COMPLEX -> 2 + COMPLEX_BYTES;
    };
  }

  private static void writeValue(Sample sample, int index, CodedOutputStream out)
      throws IOException {
    switch (sample.type(index)) {
      case FLOAT -> {
        out.writeUInt32NoTag(VALUE_FLOAT);
        out.writeDoubleNoTag(sample.getFloat(index));
      }
      case INTEGER -> writeVarint(out, VALUE_INTEGER, sample.getInteger(index));
      case BOOLEAN -> writeVarint(out, VALUE_BOOLEAN, sample.getInteger(index));
      case COMPLEX -> {
        writeVarint(out, VALUE_COMPLEX, COMPLEX_BYTES);
        out.writeUInt32NoTag(COMPLEX_REAL);
        out.writeFloatNoTag(sample.getReal(index));
        out.writeUInt32NoTag(COMPLEX_IMAGINARY);
        out.writeFloatNoTag(sample.getImaginary(index));
      }
    }
  }

  private static void writeVarint(CodedOutputStream out, int tag, long value) throws IOException {
    out.writeUInt32NoTag(tag);
    out.writeUInt64NoTag(value);
  }
}
