package io.rdmaconnect.cli.send;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.OutboundRecord;

/** The {@link Grid}'s samples from 0, without end. */
final class GeneratedInput implements RecordInput {
  private final Signals signals;
  private final RecordEncoder encoder;
  private final Sample sample = new Sample();
  private long sequence = -1;

  GeneratedInput(Signals signals, RecordEncoder encoder) {
    this.signals = signals;
    this.encoder = encoder;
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
    return encoder.ofSample(Grid.fill(sample, sequence, signals), null);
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
