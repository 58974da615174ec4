package io.rdmaconnect.formats;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One format, with its signals and options: messages for a link, and streams for a file.
 *
 * <p>With declared signals, every sample has their count and types. Without, a format that carries
 * types keeps them, and any other holds floats. Bad bytes, and a value that the format cannot hold,
 * give a {@link FormatException} and no other exception.
 */
public abstract class SampleCodec {
  protected final Signals signals;

  private final String name;
  private final Sample conformed = new Sample();

  protected SampleCodec(FormatSettings settings) {
    this.signals = settings.signals();
    this.name = settings.format();
  }

  /** Replaces the batch with the samples of one message. On a fault the batch is left empty. */
  public final void decode(byte[] bytes, int offset, int length, SampleBatch into) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    try {
      decodeMessage(bytes, offset, offset + length, into.clear());
      for (int i = 0; i < into.size(); i++) {
        conform(into.get(i));
      }
    } catch (FormatException fault) {
      into.clear();
      throw fault.at("Cannot read " + length + " bytes as " + name);
    }
  }

  /** Appends a message of one sample. On a fault nothing is appended. */
  public final void encode(Sample sample, ByteSink out) {
    int start = out.size();
    beginMessage(out);
    encodeOrTruncate(sample, start, out);
    endMessage(out);
  }

  /** Appends one message of all the samples. More than one needs {@link #holdsSeveral}. */
  public final void encode(SampleBatch samples, ByteSink out) {
    if (samples.size() != 1 && !holdsSeveral()) {
      throw new FormatException(
          "A message of %s holds one sample, not %d. Send them one by one."
              .formatted(name, samples.size()));
    }
    int start = out.size();
    beginMessage(out);
    for (int i = 0; i < samples.size(); i++) {
      if (i > 0) {
        separateSamples(out);
      }
      encodeOrTruncate(samples.get(i), start, out);
    }
    endMessage(out);
  }

  private void encodeOrTruncate(Sample sample, int start, ByteSink out) {
    try {
      encodeSample(conformedCopy(sample), out);
    } catch (FormatException fault) {
      out.truncate(start);
      throw cannotWrite(sample, fault);
    }
  }

  /** Whether one message can hold more than one sample. */
  public boolean holdsSeveral() {
    return true;
  }

  /** How many low bits of the sequence the format carries: 0 if none. Fewer than 64 wrap. */
  public int sequenceBits() {
    return Long.SIZE;
  }

  /** Empty unless a message is one frame, with each value in a place of its own. */
  public Optional<ColumnCodec> columns() {
    return Optional.empty();
  }

  /** Reads a file of this format, in constant memory. Samples with no sequence are numbered. */
  public final SampleReader reader(InputStream in) {
    SampleReader file = openFile(in);
    return new SampleReader() {
      private long next;

      @Override
      public boolean read(Sample into) throws IOException {
        try {
          if (!file.read(into.clear())) {
            return false;
          }
          conform(into);
        } catch (FormatException fault) {
          throw fault.at(position());
        }
        if (!into.hasSequence()) {
          into.setSequence(next);
        }
        next = into.sequence() + 1;
        return true;
      }

      @Override
      public String position() {
        return file.position();
      }

      @Override
      public Signals signals() {
        return file.signals();
      }
    };
  }

  /** Writes a file of this format. */
  public final SampleWriter writer(OutputStream out) {
    return new SampleWriter(this, out);
  }

  private void conform(Sample sample) {
    if (signals.isDeclared()) {
      sample.conformTo(signals);
    }
  }

  final Sample conformedCopy(Sample sample) {
    return !signals.isDeclared() || sample.hasTypesOf(signals)
        ? sample
        : conformed.copyFrom(sample).conformTo(signals);
  }

  final FormatException cannotWrite(Sample sample, FormatException fault) {
    return fault.at(
        "Cannot write sample " + Long.toUnsignedString(sample.sequence()) + " as " + name);
  }

  protected abstract void decodeMessage(byte[] bytes, int from, int to, SampleBatch into);

  protected abstract void encodeSample(Sample sample, ByteSink out);

  /** The reader's faults need not name their place, which {@link #reader} adds. */
  protected abstract SampleReader openFile(InputStream in);

  protected void beginMessage(ByteSink out) {}

  protected void separateSamples(ByteSink out) {}

  protected void endMessage(ByteSink out) {}

  /** Writes what stands before a file's first sample, which is null if the file has none. */
  protected void beginFile(@Nullable Sample first, ByteSink out) {}

  protected void encodeInFile(Sample sample, ByteSink out) {
    encodeSample(sample, out);
  }

  /** Frames the samples from {@code start} on, just before a file's buffer is written out. */
  protected void sealBlock(int start, int samples, ByteSink out) {}
}
