package io.rdmaconnect.formats;

import java.io.IOException;

/** Reads a file's samples one at a time. The caller closes the stream. */
public interface SampleReader {
  /**
   * Fills the sample with the next one, or returns false at the end.
   *
   * @throws FormatException with the place and the cause, if the file is not in the format
   */
  boolean read(Sample into) throws IOException;

  /** Where the last sample stood, for messages: such as "Line 7". */
  String position();

  /**
   * The signals that the file itself names, as in a header, once a sample has been read. They are
   * undeclared if it names none, and floats if it gives no types.
   */
  default Signals signals() {
    return Signals.UNDECLARED;
  }
}
