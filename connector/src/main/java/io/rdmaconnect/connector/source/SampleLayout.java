package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.InboundRecord;

/** How one kind of message is read, and the fields that its samples get in Kafka. */
final class SampleLayout {
  /** In the order of a record's fields. */
  final Signals signals;

  final boolean boxes;
  final SampleStructs structs;
  final RecordSizes sizes;

  private final SampleCodec codec;
  private final Sample scratch = new Sample();

  /** Where each of the signals stands in a message, or empty if all are in place. */
  private final int[] places;

  SampleLayout(FormatSettings onLink, Signals signals, int[] places, ValueConverter converter) {
    this.signals = signals;
    this.places = places.clone();
    boxes = !signals.isFloatArray();
    codec = onLink.newCodec();
    structs = new SampleStructs(signals);
    sizes = new RecordSizes(signals, converter);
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
