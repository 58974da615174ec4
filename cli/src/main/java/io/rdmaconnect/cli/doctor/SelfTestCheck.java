package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.Resume;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares each byte that one case receives with what must have been sent. */
final class SelfTestCheck implements InboundHandler {
  private final SelfTestCase tested;
  private final BitSet arrived = new BitSet();
  private long bytes;
  private @Nullable String fault;

  SelfTestCheck(SelfTestCase tested) {
    this.tested = tested;
  }

  @Override
  public void onConnect(InboundStream stream) {
    stream.resume(new Resume(arrived.length(), List.of()));
  }

  @Override
  public void onRecord(InboundStream stream, InboundRecord record) {
    take(Objects.requireNonNullElse(record.value(), new byte[0]));
    stream.acknowledge(record.position() + 1);
  }

  @Override
  public void onRejected(InboundStream stream, String reason) {
    fail(reason);
  }

  void take(byte[] value) {
    int number = value.length < Integer.BYTES ? -1 : ByteBuffer.wrap(value).getInt();
    if (number < 0 || number >= tested.records) {
      fail("A record came that this test did not send. Stop other senders to these ports.");
      return;
    }
    int wrongByte = Arrays.mismatch(value, tested.record(number));
    boolean ordered = !tested.mayLose() && tested != SelfTestCase.TABLE;
    if (wrongByte >= 0) {
      fail(
          "Record %s differs from what was sent, from byte %s on. Report this as a bug."
              .formatted(number, wrongByte));
    } else if (ordered && number != arrived.length()) {
      fail(
          "Record %s came in place of %s. Look for a fault of the link above."
              .formatted(number, arrived.length()));
    } else if (!arrived.get(number)) {
      arrived.set(number);
      bytes += value.length;
    }
  }

  boolean hasFailed() {
    return fault != null;
  }

  boolean isOver() {
    return fault != null || arrived.cardinality() == tested.records;
  }

  /** The link's detail explains records that have not come. */
  Finding verdict(String linkDetail) {
    if (fault != null) {
      return Finding.problem(tested.title, fault);
    }
    int count = arrived.cardinality();
    if (count == tested.records) {
      return Finding.ok(
          tested.title,
          "All %s records arrived, with each of their %s bytes right.".formatted(count, bytes));
    }
    String some = "Only %s of %s records arrived. ".formatted(count, tested.records);
    if (tested == SelfTestCase.MULTICAST) {
      return Finding.warning(
          tested.title,
          some + "To use groups, check the switch or the subnet manager. " + linkDetail);
    }
    return count > 0 && tested.mayLose()
        ? Finding.warning(
            tested.title,
            some + "The fabric drops datagrams: check its error counters and the MTU.")
        : Finding.problem(tested.title, some + linkDetail);
  }

  private void fail(String why) {
    if (fault == null) {
      fault = why;
    }
  }
}
