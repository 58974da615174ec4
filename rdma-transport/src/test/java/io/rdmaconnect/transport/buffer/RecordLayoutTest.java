package io.rdmaconnect.transport.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecordLayoutTest {
  private static final int STRIDE = 48;
  private static final int RECORDS = 5;

  @Test
  void aRunOfAlikeRecordsEndsWithTheLastThatIsWhole() {
    byte[] run = run();

    assertThat(RecordLayout.endOfAlike(run, 0, run.length)).isEqualTo(run.length);
    assertThat(RecordLayout.endOfAlike(run, 0, run.length - 1)).isEqualTo(run.length - STRIDE);
  }

  @Test
  void aRunEndsBeforeAnyChangedBitOfAHeaderButItsTime() {
    for (int bit = 0; bit < Byte.SIZE * RecordLayout.HEADER_BYTES; bit++) {
      int at = bit / Byte.SIZE;
      byte[] run = run();
      run[3 * STRIDE + at] ^= (byte) (1 << (bit % Byte.SIZE));
      boolean inTime = at >= RecordLayout.TIMESTAMP && at < RecordLayout.KEY_LENGTH;

      assertThat(RecordLayout.endOfAlike(run, 0, run.length))
          .as("bit %d", bit)
          .isEqualTo(inTime ? run.length : 3 * STRIDE);
    }
  }

  @Test
  void recordsWithHeadersAreNeverAlikeSinceTheirLengthsLieWithin() {
    byte[] run = run();
    for (int i = 0; i < RECORDS; i++) {
      run[i * STRIDE + RecordLayout.HEADER_COUNT] = 1;
    }

    assertThat(RecordLayout.endOfAlike(run, 0, run.length)).isEqualTo(STRIDE);
  }

  @Test
  void aRunStopsShortOfThePositionThatHasNoNext() {
    assertThat(RecordLayout.endOfAlike(runFrom(Long.MAX_VALUE - 2), 0, RECORDS * STRIDE))
        .isEqualTo(2 * STRIDE);
  }

  private static byte[] run() {
    return runFrom(70);
  }

  private static byte[] runFrom(long position) {
    byte[] run = new byte[RECORDS * STRIDE];
    for (int i = 0; i < RECORDS; i++) {
      RecordLayout.putHeader(run, i * STRIDE, position + i, i, 2, 11);
    }
    return run;
  }
}
