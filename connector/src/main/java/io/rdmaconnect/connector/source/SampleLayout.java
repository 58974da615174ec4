package io.rdmaconnect.connector.source;

import io.rdmaconnect.formats.ColumnCodec;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.InboundRecord;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** How one kind of message is read, and the fields that its samples get in Kafka. */
final class SampleLayout {
  /** In the order of a record's fields. */
  final Signals signals;

  final boolean boxes;

  /** Null unless messages can be read by column, straight into a block. */
  final @Nullable ColumnCodec columns;

  private final IntFunction<RecordShape> shapes;
  private final SampleCodec codec;
  private final Sample scratch = new Sample();

  /** Where each of the signals stands in a message, or empty if all are in place. */
  private final int[] places;

  /** The function gives the shape of a sample with so many values. */
  SampleLayout(
      FormatSettings onLink, Signals signals, int[] places, IntFunction<RecordShape> shapes) {
    this.signals = signals;
    this.places = places.clone();
    boxes = !signals.isFloatArray();
    codec = onLink.newCodec();
    boolean hasComplex = signals.list().stream().anyMatch(it -> it.type() == SignalType.COMPLEX);
    columns = places.length == 0 && !hasComplex ? codec.columns().orElse(null) : null;
    this.shapes = shapes;
  }

  /** Throws a {@link FormatException} if the task has no room for another shape. */
  RecordShape shapeOf(Sample sample) {
    return shapes.apply(sample.size());
  }

  int sequenceBits() {
    return codec.sequenceBits();
  }

  void decode(InboundRecord message, SampleBatch into) {
    codec.decode(message.array(), message.valueOffset(), message.valueLength(), into);
    for (int i = 0; i < into.size(); i++) {
      if (!signals.isDeclared()) {
        into.get(i).conformTo(signals);
      } else if (places.length > 0) {
        reorder(into.get(i));
      }
    }
  }

  private void reorder(Sample sample) {
    scratch.copyFrom(sample);
    sample.clearValues();
    for (int place : places) {
      sample.add(scratch.type(place), scratch.bitsAs(scratch.type(place), place));
    }
  }
}
