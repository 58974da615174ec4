package io.rdmaconnect.cli.export;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;

/**
 * A plain number or flag of a stream's samples. A complex signal gives two.
 *
 * @param signal its place in a sample, or -1 for the sample's sequence
 */
record Column(String name, String unit, Kind kind, int signal) {
  enum Kind {
    SEQUENCE,
    FLOAT,
    INTEGER,
    BOOLEAN,
    REAL,
    IMAGINARY
  }

  static List<Column> of(Signals signals) {
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < signals.size(); i++) {
      Signal signal = signals.list().get(i);
      switch (signal.type()) {
        case FLOAT -> columns.add(new Column(signal.name(), signal.unit(), Kind.FLOAT, i));
        case INTEGER -> columns.add(new Column(signal.name(), signal.unit(), Kind.INTEGER, i));
        case BOOLEAN -> columns.add(new Column(signal.name(), signal.unit(), Kind.BOOLEAN, i));
        case COMPLEX -> {
          columns.add(new Column(signal.name() + ".real", signal.unit(), Kind.REAL, i));
          columns.add(new Column(signal.name() + ".imag", signal.unit(), Kind.IMAGINARY, i));
        }
      }
    }
    return columns;
  }

  Column named(String other) {
    return new Column(other, unit, kind, signal);
  }

  boolean isWhole() {
    return kind == Kind.SEQUENCE || kind == Kind.INTEGER || kind == Kind.BOOLEAN;
  }

  /** For a column that {@link #isWhole}. */
  long whole(Sample sample) {
    return kind == Kind.SEQUENCE
        ? sample.sequence()
        : kind == Kind.INTEGER ? sample.getInteger(signal) : sample.getBoolean(signal) ? 1 : 0;
  }

  /** A whole number as it is, or else the bits of its double. */
  long bits(Sample sample) {
    return kind == Kind.FLOAT
        ? sample.bitsAs(SignalType.FLOAT, signal)
        : isWhole() ? whole(sample) : Double.doubleToRawLongBits(number(sample));
  }

  double number(Sample sample) {
    return switch (kind) {
      case FLOAT -> sample.getFloat(signal);
      case REAL -> sample.getReal(signal);
      case IMAGINARY -> sample.getImaginary(signal);
      case SEQUENCE, INTEGER, BOOLEAN -> (double) whole(sample);
    };
  }
}
