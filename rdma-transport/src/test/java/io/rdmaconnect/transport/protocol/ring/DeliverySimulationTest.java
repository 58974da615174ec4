package io.rdmaconnect.transport.protocol.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.transport.Acknowledgements;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Resume;
import io.rdmaconnect.transport.protocol.SimulatedLink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Runs the real ring and acknowledgement code through seeded delays, disconnects and crashes. */
class DeliverySimulationTest {
  private static final int SCHEDULES = 10_000;

  @Test
  void losesNothingAndDoublesNothingUnderAnySchedule() {
    long crashes = 0;
    long reconnects = 0;
    for (int seed = 0; seed < SCHEDULES; seed++) {
      Schedule schedule = new Schedule(seed, false);
      schedule.run();
      crashes += schedule.crashes;
      reconnects += schedule.reconnects;
    }

    assertThat(crashes).isGreaterThan(SCHEDULES);
    assertThat(reconnects).isGreaterThan(SCHEDULES);
  }

  @Test
  void findsOutAReceiverThatAcknowledgesEarly() {
    assertThatThrownBy(
            () -> {
              for (int seed = 0; seed < 100; seed++) {
                new Schedule(seed, true).run();
              }
            })
        .hasMessageContaining("acknowledged before it was in Kafka");
  }

  /** One schedule. It plays the source task, and a Kafka that confirms in any order. */
  private static final class Schedule implements InboundHandler {
    private static final int RECORDS = 40;
    private static final int STEPS_WITH_FAULTS = 1500;
    private static final int MOST_STEPS = 100_000;

    private record Sent(long position, long ticket) {}

    private final int seed;
    private final boolean acknowledgesEarly;
    private final SplittableRandom random;
    private final SimulatedLink link;

    /** With transactions Kafka stores records and offset together; without, the offset lags. */
    private final boolean transactional;

    private final int[] copiesInKafka = new int[RECORDS];
    private final List<Sent> unconfirmed = new ArrayList<>();
    private long storedOffset;
    private Acknowledgements acknowledgements;
    private InboundStream stream;
    private long taken;
    private int offered;
    int crashes;
    int reconnects;

    Schedule(int seed, boolean acknowledgesEarly) {
      this.seed = seed;
      this.acknowledgesEarly = acknowledgesEarly;
      random = new SplittableRandom(seed);
      link = new SimulatedLink(1 + random.nextInt(6));
      transactional = random.nextBoolean();
    }

    void run() {
      for (int step = 0; link.sendBuffer.acknowledged() < RECORDS; step++) {
        check(step < MOST_STEPS, "the link is stuck");
        if (step < STEPS_WITH_FAULTS && random.nextInt(120) == 0) {
          injectFault();
        }
        act();
        for (int position = 0; position < link.sendBuffer.acknowledged(); position++) {
          check(copiesInKafka[position] > 0, "a record was acknowledged before it was in Kafka");
        }
      }
      check(!transactional || Arrays.stream(copiesInKafka).allMatch(n -> n == 1), "a double");
      check(
          link.faults.stream().noneMatch(e -> e.getMessage().contains("protocol")), "a violation");
    }

    private void act() {
      switch (random.nextInt(9)) {
        case 0 -> offer();
        case 1 -> link.stepSender();
        case 2 -> link.stepReceivers();
        case 3 -> link.wire.deliverOne();
        case 4 -> link.wire.other().deliverOne();
        case 5 -> link.receiveCursor.read(this, 1 + random.nextInt(5));
        case 6 -> letKafkaConfirm();
        case 7 -> link.nowNanos += random.nextInt(20_000_000);
        default -> {
          if (!link.isConnected()) {
            reconnects++;
            link.connect();
          }
        }
      }
    }

    private void injectFault() {
      switch (random.nextInt(4)) {
        case 0 -> link.wire.cut();
        case 1 -> link.wire.other().cut();
        case 2 -> link.nowNanos += 2_000_000_000L;
        default -> crash();
      }
      if (random.nextBoolean()) {
        link.wire.cut();
      }
    }

    private void crash() {
      crashes++;
      link.restartReceiver();
      for (Sent sent : unconfirmed) {
        // Without transactions, some reach Kafka though nobody hears of it.
        copiesInKafka[(int) sent.position()] += !transactional && random.nextBoolean() ? 1 : 0;
      }
      unconfirmed.clear();
      acknowledgements = null;
    }

    private void offer() {
      if (offered < RECORDS
          && link.sendBuffer.tryOffer(new OutboundRecord().value(value(offered)))) {
        offered++;
      }
    }

    private void letKafkaConfirm() {
      if (unconfirmed.isEmpty()) {
        return;
      }
      List<Sent> batch = unconfirmed.subList(0, 1 + random.nextInt(unconfirmed.size()));
      if (transactional) {
        batch.forEach(sent -> copiesInKafka[(int) sent.position()]++);
        storedOffset = batch.getLast().position() + 1;
        while (!batch.isEmpty()) {
          acknowledgements.confirm(batch.remove(random.nextInt(batch.size())).ticket());
        }
      } else {
        Sent sent = batch.removeLast();
        copiesInKafka[(int) sent.position()]++;
        acknowledgements.confirm(sent.ticket());
        storedOffset = random.nextInt(8) == 0 ? acknowledgements.safePosition() : storedOffset;
      }
    }

    @Override
    public void onConnect(InboundStream connected) {
      stream = connected;
      if (acknowledgements == null) {
        taken = storedOffset;
        acknowledgements = new Acknowledgements(storedOffset, safe -> stream.acknowledge(safe));
      }
      connected.resume(Resume.at(taken));
      connected.acknowledge(acknowledgements.safePosition());
    }

    @Override
    public void onRecord(InboundStream from, InboundRecord record) {
      long position = record.position();
      check(position == Math.max(taken, from.oldestPosition()), "a record came out of order");
      check(Arrays.equals(record.value(), value(position)), "a record was damaged");
      taken = position + 1;
      unconfirmed.add(new Sent(position, acknowledgements.add(taken)));
      if (acknowledgesEarly) {
        from.acknowledge(taken);
      }
    }

    /** Every eleventh is too large for the ring. */
    private byte[] value(long position) {
      int length = (int) ((seed + position) % 11 == 0 ? 1500 : (seed * 7L + position * 97) % 600);
      return RingPropertiesTest.value(position, length);
    }

    private void check(boolean condition, String otherwise) {
      if (!condition) {
        throw new AssertionError("Seed " + seed + ": " + otherwise + "; faults " + link.faults);
      }
    }
  }
}
