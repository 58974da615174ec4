package io.rdmaconnect.cli.send;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.OutboundRecord;
import org.jspecify.annotations.Nullable;

/** The {@link Grid}'s samples from 0, without end. */
final class GeneratedInput implements RecordInput {
  private final Signals signals;
  private final RecordEncoder encoder;
  private final Sample sample = new Sample();

  /** Room for a sample's values if all are floats, as most are. */
  private final long @Nullable [] floats;

  private long sequence = -1;

  GeneratedInput(Signals signals, RecordEncoder encoder) {
    this.signals = signals;
    this.encoder = encoder;
    boolean allFloats = signals.list().stream().allMatch(each -> each.type() == SignalType.FLOAT);
    floats = allFloats ? new long[signals.isDeclared() ? signals.size() : Grid.VALUES] : null;
  }

  @Override
  public boolean advance() {
    sequence++;
    return true;
  }

  @Override
  public boolean mayWait() {
    return false;
  }

  @Override
  public OutboundRecord record() {
    return encoder.ofSample(
        floats == null
            ? Grid.fill(sample, sequence, signals)
            : Grid.fillFloats(sample, sequence, signals, floats),
        null);
  }

  @Override
  public Description description() {
    return encoder.describeFloats(Grid.VALUES);
  }

  @Override
  public String position() {
    return "Sample " + sequence;
  }
}
