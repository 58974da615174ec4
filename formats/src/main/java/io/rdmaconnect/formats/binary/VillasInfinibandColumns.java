package io.rdmaconnect.formats.binary;

import static io.rdmaconnect.formats.binary.VillasInfinibandCodec.HEADER_BYTES;
import static io.rdmaconnect.formats.binary.VillasInfinibandCodec.NANOS;
import static io.rdmaconnect.formats.binary.VillasInfinibandCodec.SECONDS;
import static io.rdmaconnect.formats.binary.VillasInfinibandCodec.VALUE_BYTES;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.ColumnCodec;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;

/** The frames of {@link VillasInfinibandCodec}, by column. */
record VillasInfinibandColumns(Signals signals) implements ColumnCodec {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** Nearer to 1970 than this, any time fits. The codec judges the rest. */
  private static final long SAFE_SECONDS = Long.MAX_VALUE / NANOS_PER_SECOND;

  @Override
  public int readOrigins(Frames frames, long firstSequence, long[] origins, int at) {
    byte[] bytes = frames.array();
    for (int i = 0; i < frames.count(); i++) {
      int frame = frames.first() + i * frames.stride();
      long seconds = Bytes.getLong(bytes, frame + SECONDS);
      long nanos = Bytes.getLong(bytes, frame + NANOS);
      if (Bytes.getLong(bytes, frame) != firstSequence + i
          || seconds <= -SAFE_SECONDS
          || seconds >= SAFE_SECONDS
          || nanos < 0
          || nanos >= NANOS_PER_SECOND) {
        return i;
      }
      origins[at + i] = seconds * NANOS_PER_SECOND + nanos;
    }
    return frames.count();
  }

  @Override
  public void readSignal(Frames frames, int signal, long[] words, int at) {
    byte[] bytes = frames.array();
    int first = frames.first() + HEADER_BYTES + VALUE_BYTES * signal;
    boolean isBoolean = signals.type(signal) == SignalType.BOOLEAN;
    for (int i = 0; i < frames.count(); i++) {
      long word = Bytes.getLong(bytes, first + i * frames.stride());
      words[at + i] = isBoolean ? Long.signum(word & 0xff) : word;
    }
  }

  @Override
  public void write(
      long sequence, long[] origins, long[][] columns, int from, int to, ByteSink out) {
    int stride = HEADER_BYTES + VALUE_BYTES * columns.length;
    int frame = out.claim(Math.multiplyExact(stride, to - from));
    byte[] bytes = out.array();
    for (int i = from; i < to; i++, frame += stride) {
      Bytes.putLong(bytes, frame, sequence + i);
      Bytes.putLong(bytes, frame + SECONDS, Math.floorDiv(origins[i], NANOS_PER_SECOND));
      Bytes.putLong(bytes, frame + NANOS, Math.floorMod(origins[i], NANOS_PER_SECOND));
      for (int signal = 0; signal < columns.length; signal++) {
        Bytes.putLong(bytes, frame + HEADER_BYTES + VALUE_BYTES * signal, columns[signal][i]);
      }
    }
  }
}
