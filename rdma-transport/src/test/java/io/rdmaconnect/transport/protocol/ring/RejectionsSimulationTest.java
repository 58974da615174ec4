package io.rdmaconnect.transport.protocol.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.Resume;
import io.rdmaconnect.transport.protocol.SimulatedLink;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** A receiver rejects every third record and remembers nothing, through seeded faults. */
class RejectionsSimulationTest {
  private static final int RECORDS = 60;

  @Test
  void theSenderKnowsOfEachRejectionOnceByTheTimeItIsAcknowledged() {
    for (int seed = 0; seed < 3000; seed++) {
      var random = new SplittableRandom(seed);
      var link = new SimulatedLink(1 + random.nextInt(6));
      var receiver = new Rejecting();
      for (int i = 0; i < RECORDS; i++) {
        link.sendBuffer.tryOffer(new OutboundRecord().value(new byte[100]));
      }
      for (int step = 0; link.sendBuffer.acknowledged() < RECORDS; step++) {
        assertThat(step).as("seed %d is not stuck", seed).isLessThan(100_000);
        act(link, receiver, random, step < 1500);
        if (link.sendBuffer.rejections().count()
            < Math.ceilDiv(link.sendBuffer.acknowledged(), 3)) {
          throw new AssertionError("Seed " + seed + " acknowledged a rejected record in silence");
        }
      }
      assertThat(link.sendBuffer.rejections())
          .as("seed %d", seed)
          .isEqualTo(new Rejections(RECORDS / 3, "Record 57 is bad."));
    }
  }

  private static void act(
      SimulatedLink link, InboundHandler receiver, SplittableRandom random, boolean withFaults) {
    switch (random.nextInt(withFaults && random.nextInt(20) == 0 ? 10 : 7)) {
      case 0 -> link.stepSender();
      case 1 -> link.stepReceivers();
      case 2 -> link.wire.deliverOne();
      case 3 -> link.wire.other().deliverOne();
      case 4 -> link.receiveCursor.read(receiver, 1 + random.nextInt(5));
      case 5 -> link.nowNanos += random.nextInt(20_000_000);
      case 7 -> link.wire.cut();
      case 8 -> link.nowNanos += 2_000_000_000L;
      case 9 -> link.restartReceiver();
      default -> {
        if (!link.isConnected()) {
          link.connect();
        }
      }
    }
  }

  private static final class Rejecting implements InboundHandler {
    private Rejections rejections = Rejections.NONE;

    @Override
    public void onConnect(InboundStream stream) {
      rejections = stream.receipt().rejections();
      stream.resume(Resume.at(0));
    }

    @Override
    public void onRecord(InboundStream stream, InboundRecord record) {
      long position = record.position();
      rejections = rejections.plus(position % 3 == 0 ? 1 : 0, "Record " + position + " is bad.");
      stream.acknowledge(new Receipt(position + 1, rejections));
    }
  }
}
