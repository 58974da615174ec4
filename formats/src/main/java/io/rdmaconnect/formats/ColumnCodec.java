package io.rdmaconnect.formats;

/**
 * Reads and writes many frames of one length by column, with no {@link Sample} for each. A value is
 * a word, as {@link Sample#add} takes it.
 */
public interface ColumnCodec {
  /**
   * Frames that lie evenly apart in one array. Each is as long as one that the codec has decoded.
   *
   * @param first where the first one starts
   * @param stride the bytes from one's start to the next one's
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Frames(byte[] array, int first, int stride, int count) {
    public Frames limit(int fewer) {
      return new Frames(array, first, stride, fewer);
    }
  }

  /**
   * Reads times up to the first frame that has no valid one, or whose sequence is not the next.
   *
   * @return how many it has read
   */
  int readOrigins(Frames frames, long firstSequence, long[] origins, int at);

  void readSignal(Frames frames, int signal, long[] words, int at);

  /**
   * Appends a frame for each of the samples from {@code from} to {@code to}.
   *
   * @param sequence that of the sample at index 0 of the arrays
   * @param signals the words of each signal
   */
  void write(long sequence, long[] origins, long[][] signals, int from, int to, ByteSink out);
}
