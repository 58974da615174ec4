package io.rdmaconnect.formats.comtrade;

import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The rows of a recording's data, as they are stored. */
interface Rows {
  /** Moves to the next row. Returns false at the end. */
  boolean advance() throws IOException;

  /** Whether anything but an end mark follows. */
  boolean hasMore() throws IOException;

  long number();

  /** Null if the row has none. */
  @Nullable BigDecimal timestamp();

  /** The value before scaling, or NaN if it is missing. */
  double analog(int channel);

  boolean status(int channel);

  String position();
}
