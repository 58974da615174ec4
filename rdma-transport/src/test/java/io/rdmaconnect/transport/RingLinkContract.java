package io.rdmaconnect.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a ring and a table promise, on any transport. */
public abstract class RingLinkContract extends LinkFixture {
  /** An address that no other test uses. */
  protected abstract String newAddress();

  protected abstract int tableUpdates();

  @Test
  void carriesEveryPartOfARecordAndTellsNullFromEmpty() {
    String address = newAddress();
    Inbound inbound = listening(address);
    Outbound outbound = dialling(address, "rdma.stream.name=rig ü");
    offer(
        outbound,
        new OutboundRecord()
            .key(new byte[] {1})
            .value(new byte[] {2, 3})
            .timestampNanos(42)
            .headers(List.of(new Header("größe", new byte[] {4}), new Header("none", null)))
            .origin("grid", 3, 77));
    offer(outbound, new OutboundRecord());
    offer(outbound, new OutboundRecord().key(new byte[0]).value(new byte[0]));

    Collector got = new Collector();
    got.pollFor(inbound, 3);

    assertThat(got.streams.getFirst().name()).isEqualTo("rig ü");
    assertThat(got.records)
        .extracting("key", "value", "timestampNanos", "origin")
        .containsExactly(
            tuple(new byte[] {1}, new byte[] {2, 3}, 42L, "grid-3@77"),
            tuple(null, null, OutboundRecord.NO_TIMESTAMP, "null--1@-1"),
            tuple(new byte[0], new byte[0], OutboundRecord.NO_TIMESTAMP, "null--1@-1"));
    assertThat(got.records.getFirst().headers())
        .extracting(Header::name, Header::value)
        .containsExactly(tuple("größe", new byte[] {4}), tuple("none", null));
    assertThat(outbound.awaitAcknowledged(3, Collector.PATIENCE)).isTrue();
  }

  @Test
  void keepsOrderThroughTheSmallestRingAndQueuesWhenTheReceiverDials() {
    String address = newAddress();
    String[] small = {"rdma.qp.max.send.wrs=16", "rdma.qp.max.recv.wrs=16"};
    Outbound outbound =
        outbound(Outbound.Reconnect.RESEND, "rdma.listen=" + address, small[0], small[1]);
    Inbound inbound =
        inbound("rdma.connect=" + address, "rdma.ring.bytes=4096", small[0], small[1]);
    var offers = offerAll(outbound, 5000, i -> numbered(i, 4 + i % 300));

    Collector got = new Collector();
    got.pollFor(inbound, 5000);
    offers.join();

    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 5000).toArray());
    assertThat(outbound.status().creditStalls()).isPositive();
  }

  @Test
  void appendedRecordsLeaveAtAFlushAndWhenTheBufferIsFull() {
    String address = newAddress();
    Inbound inbound = listening(address);
    Outbound outbound = dialling(address, "rdma.buffer.bytes=1048576");
    Collector got = new Collector();

    assertThat(outbound.append(numbered(0))).isTrue();
    outbound.flush();
    got.pollFor(inbound, 1);

    int count = 1;
    while (outbound.append(numbered(count, 1000 + count % 7))) {
      count++;
    }
    got.pollFor(inbound, count);

    assertThat(count).isGreaterThan(900);
    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, count).toArray());
  }

  @Test
  void mixesRecordsOfNoBytesToEightMebibytesAndRefusesOneMore() {
    int most = 8 << 20;
    int[] sizes = {0, most, 1, 262_112, 262_113, 104, 1 << 20, 3_000_001, 0, 65_536, most, 7};
    byte[] noise = new byte[most + sizes.length];
    new Random(1).nextBytes(noise);
    String address = newAddress();
    Inbound inbound = listening(address, "rdma.max.record.bytes=" + most);
    Outbound outbound = dialling(address);
    var offers =
        offerAll(outbound, sizes.length, i -> new OutboundRecord().value(noise, i, sizes[i]));

    Collector got = new Collector();
    got.pollFor(inbound, sizes.length);
    offers.join();

    for (int i = 0; i < sizes.length; i++) {
      byte[] value = got.records.get(i).value();
      assertThat(Arrays.mismatch(value, 0, value.length, noise, i, i + sizes[i])).isEqualTo(-1);
    }
    assertThatThrownBy(() -> offer(outbound, new OutboundRecord().value(noise, 0, most + 1)))
        .isInstanceOf(RecordRefusedException.class)
        .hasMessageContainingAll("8388609", "receiver's rdma.max.record.bytes", "Raise");
  }

  @Test
  void failsOnATooLargeRecordOnlyAfterThoseBeforeItAreSafe() {
    String address = newAddress();
    Outbound outbound = dialling(address);
    offer(outbound, numbered(0));
    offer(outbound, numbered(1, 2000));
    Inbound inbound = listening(address, "rdma.max.record.bytes=1000");

    new Collector().pollUntil(inbound, () -> outbound.status().state() == LinkState.FAILED);

    assertThat(outbound.acknowledged()).isEqualTo(1);
    assertThat(outbound.status().detail()).contains("2000 bytes", "rdma.max.record.bytes");
  }

  @Test
  void resendsExactlyWhatARestartedReceiverHadNotAcknowledged() {
    String address = newAddress();
    Inbound first = listening(address);
    Outbound outbound = dialling(address);
    offerAll(outbound, 100, LinkFixture::numbered).join();
    Collector before = new Collector();
    before.acknowledges = false;
    before.pollFor(first, 100);
    before.streams.getFirst().acknowledge(60);
    first.close();

    Collector after = new Collector();
    after.pollFor(listening(address), 40);

    assertThat(numbersOf(after)).isEqualTo(IntStream.range(60, 100).toArray());
    assertThat(after.streams.getFirst().run()).isEqualTo(before.streams.getFirst().run());
  }

  @Test
  void holdsTheSenderBackWhileNobodyPollsAndKeepsTheLinkUp() {
    String address = newAddress();
    String buffer = "rdma.buffer.bytes=1048576";
    Inbound inbound = listening(address, buffer, "rdma.ring.bytes=65536");
    Outbound outbound = dialling(address, buffer);
    Collector got = new Collector();
    got.pollUntil(inbound, () -> !got.streams.isEmpty());
    var offers = offerAll(outbound, 4000, i -> numbered(i, 1000));
    eventually(() -> inbound.status().creditStalls() > 0);

    assertThat(offers).isNotDone();
    got.pollFor(inbound, 4000);
    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 4000).toArray());
    assertThat(inbound.status().connections()).isEqualTo(1);
  }

  @Test
  void dropsAndCountsWhenToldTo() {
    String address = newAddress();
    Inbound inbound =
        listening(address, "overload=drop", "rdma.buffer.bytes=1048576", "rdma.ring.bytes=65536");
    Outbound outbound = dialling(address);
    Collector got = new Collector();
    got.pollUntil(inbound, () -> !got.streams.isEmpty());
    offerAll(outbound, 3000, i -> numbered(i, 1000)).join();
    StreamCounters counters = inbound.streams().getFirst();
    eventually(() -> counters.received() == 3000);

    got.pollUntil(inbound, () -> outbound.acknowledged() == 3000);

    assertThat(got.dropped).isPositive().isEqualTo(counters.dropped());
    assertThat(got.records.size() + got.dropped).isEqualTo(3000);
    assertThat(numbersOf(got)).isSorted();
  }

  @Test
  void asksItsUserBeforeSendingToAPeerThatReportsPositions() {
    String address = newAddress();
    Outbound outbound = outbound(Outbound.Reconnect.ASK, "rdma.connect=" + address);
    offer(outbound, numbered(1));
    Inbound inbound = listening(address);
    Collector got = new Collector();
    got.partitions =
        IntStream.range(0, 50)
            .mapToObj(i -> new PartitionPosition("t".repeat(249), i, i * 7L))
            .toList();
    got.pollUntil(inbound, () -> outbound.peerReport() != null);

    assertThat(outbound.peerReport().partitions()).isEqualTo(got.partitions);
    outbound.restart(outbound.peerReport());
    offer(outbound, numbered(2));
    got.pollFor(inbound, 1);
    assertThat(numbersOf(got)).containsExactly(2);
  }

  @Test
  void servesSixtyFourPeersEachInOrder() {
    String address = newAddress();
    Inbound inbound = listening(address, "rdma.ring.bytes=16384", "rdma.qp.max.recv.wrs=16");
    for (int peer = 0; peer < 64; peer++) {
      Outbound outbound =
          dialling(
              address,
              "rdma.stream.name=rig" + peer,
              "rdma.buffer.bytes=1048576",
              "rdma.qp.max.recv.wrs=16",
              "rdma.idle.strategy=sleep");
      offerAll(outbound, 200, LinkFixture::numbered).join();
    }

    Collector got = new Collector();
    got.pollFor(inbound, 64 * 200);

    Map<String, Integer> next = new HashMap<>();
    for (Collector.Got record : got.records) {
      assertThat(numberOf(record))
          .isEqualTo(next.merge(record.stream().name(), 1, Integer::sum) - 1);
    }
    assertThat(next).hasSize(64);
    assertThat(inbound.status().peers()).isEqualTo(64);
  }

  @Test
  void findsItsReceiverAmongSeveralAddressesAndFallsBackToListening() {
    String sender = newAddress();
    Outbound outbound = dialling(newAddress() + "," + newAddress(), "rdma.listen=" + sender);
    offer(outbound, numbered(5));
    eventually(() -> outbound.status().listening());
    assertThat(outbound.status().faults()).isGreaterThanOrEqualTo(2);
    Collector got = new Collector();
    got.pollFor(inbound("rdma.connect=" + sender), 1);

    String receiver = newAddress();
    Inbound inbound = listening(receiver);
    offer(dialling(newAddress() + "," + receiver), numbered(6));
    got.pollFor(inbound, 2);
    assertThat(numbersOf(got)).containsExactly(5, 6);
  }

  @Test
  void namesCauseAndRemedyForEachWrongPairing() {
    String address = newAddress();
    Outbound early = dialling(address);
    eventually(() -> early.status().detail().contains("nobody is listening"));
    early.close();

    Inbound inbound = listening(address, "rdma.max.peers=1");
    Inbound rival = inbound("rdma.listen=" + address);
    eventually(() -> rival.status().detail().contains("in use by another program"));
    Outbound table = dialling(address, "rdma.protocol=table");
    eventually(() -> table.status().detail().contains("speaks ring and the other table"));
    table.close();
    Inbound receiver = inbound("rdma.connect=" + address);
    eventually(() -> receiver.status().detail().contains("both sides want to receive"));
    receiver.close();

    Outbound admitted = dialling(address);
    new Collector().pollUntil(inbound, () -> admitted.status().state() == LinkState.CONNECTED);
    Outbound oneTooMany = dialling(address);
    eventually(() -> oneTooMany.status().detail().contains("rdma.max.peers"));

    inbound.close();
    eventually(() -> rival.status().listening());
  }

  @Test
  void freesAPeerThatFallsSilent() {
    String address = newAddress();
    Inbound inbound = listening(address, "rdma.peer.timeout.ms=1500");
    LinkSettings settings = settings(Direction.OUTBOUND, withCommon("rdma.connect=" + address));
    Collector got = new Collector();
    try (Outbound frozen =
        Outbound.openWithoutThread("frozen", settings, Outbound.Reconnect.RESEND)) {
      offer(frozen, numbered(1));
      got.pollUntil(inbound, () -> frozen.awaitAcknowledged(1, Duration.ofMillis(5)));

      got.pollUntil(inbound, () -> !got.endings.isEmpty());
    }

    assertThat(got.endings.getFirst()).contains("silent for 1500 ms");
    eventually(() -> inbound.status().peers() == 0);
  }

  @Test
  void replaysAtTheRecordedPace() {
    String address = newAddress();
    Inbound inbound = listening(address);
    Outbound outbound = dialling(address, "replay.speed=2");
    offerAll(outbound, 11, i -> numbered(i).timestampNanos(i * 100_000_000L)).join();
    Collector got = new Collector();
    long start = System.nanoTime();

    got.pollFor(inbound, 11);

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(500));
  }

  @Test
  void aTableReaderSeesNoTornValueAndEndsWithEachKeysLast() {
    int updates = tableUpdates();
    int keys = 50;
    String address = newAddress();
    String[] table = {"rdma.protocol=table", "rdma.table.slots=64", "rdma.table.slot.bytes=512"};
    Inbound inbound = listening(address, table);
    Outbound outbound = dialling(address, table);
    var offers =
        offerAll(
            outbound,
            updates,
            i -> {
              ByteBuffer value = ByteBuffer.allocate(4 * (1 + i % 97));
              while (value.hasRemaining()) {
                value.putInt(i);
              }
              return new OutboundRecord()
                  .key(("k" + i % keys).getBytes(UTF_8))
                  .value(value.array());
            });

    Collector got = new Collector();
    Map<String, Integer> newest = new HashMap<>();
    got.pollUntil(
        inbound,
        () -> {
          got.records.forEach(record -> takeUpdate(record, keys, newest));
          got.records.clear();
          return newest.values().stream().filter(i -> i >= updates - keys).count() == keys;
        });
    offers.join();

    assertThat(outbound.awaitAcknowledged(updates, Collector.PATIENCE)).isTrue();
  }

  @Test
  void aTombstoneFreesItsSlotAndAFullTableIsAClearError() {
    String address = newAddress();
    Inbound inbound = listening(address, "rdma.protocol=table", "rdma.table.slots=2");
    Outbound outbound = dialling(address, "rdma.protocol=table");
    Collector got = new Collector();
    offer(outbound, numbered(1).key(new byte[] {'a'}));
    offer(outbound, numbered(2).key(new byte[] {'b'}));
    got.pollFor(inbound, 2);
    offer(outbound, new OutboundRecord().key(new byte[] {'a'}));
    offer(outbound, numbered(3).key(new byte[] {'c'}));
    got.pollFor(inbound, 4);
    offer(outbound, numbered(4).key(new byte[] {'d'}));

    assertThat(got.records.subList(2, 4))
        .extracting(record -> (char) record.key()[0], record -> record.value() == null)
        .containsExactly(tuple('a', true), tuple('c', false));
    assertThatThrownBy(() -> outbound.awaitAcknowledged(5, Collector.PATIENCE))
        .hasMessageContainingAll("table is full", "2 slots", "rdma.table.slots");
  }

  @Test
  void aSenderThatAsksLosesOnlyTheConnectionToAFullTableAndSaysWhenTheNextIsReady() {
    String address = newAddress();
    String table = "rdma.protocol=table";
    Outbound outbound = outbound(Outbound.Reconnect.ASK, table, "rdma.listen=" + address);
    Collector few = new Collector();
    try (Inbound small = inbound(table, "rdma.connect=" + address, "rdma.table.slots=2")) {
      fillTable(outbound, 3);
      few.pollUntil(small, () -> !few.endings.isEmpty());
    }
    eventually(() -> outbound.status().peers() == 0);

    Inbound large = inbound(table, "rdma.connect=" + address, "rdma.table.slots=4");
    fillTable(outbound, 3);
    Collector all = new Collector();
    all.pollUntil(large, () -> all.readyAt >= 0);

    assertThat(few.endings.getFirst()).contains("table is full");
    assertThat(few.readyAt).isNegative();
    assertThat(all.readyAt).isEqualTo(3);
  }

  private static void fillTable(Outbound outbound, int keys) {
    eventually(() -> outbound.peerReport() != null);
    outbound.restart(outbound.peerReport());
    for (int key = 0; key < keys; key++) {
      offer(outbound, numbered(key).key(new byte[] {(byte) key}));
    }
    outbound.markReady();
  }

  @Test
  void aRecordTooLargeForThePeerIsOfferedAnewAndThenRefused() {
    String address = newAddress();
    Outbound outbound = outbound(Outbound.Reconnect.RESEND_OR_ASK, "rdma.connect=" + address);
    offer(outbound, numbered(0));
    offer(outbound, numbered(1, 2000));
    Inbound inbound = listening(address, "rdma.max.record.bytes=1000");
    Collector got = new Collector();

    got.pollUntil(inbound, () -> outbound.peerReport() != null);
    assertThat(outbound.acknowledged()).isOne();
    outbound.restart(outbound.peerReport());
    assertThatThrownBy(() -> offer(outbound, numbered(1, 2000)))
        .isInstanceOfSatisfying(
            RecordRefusedException.class, e -> assertThat(e.isByPeer()).isTrue());
    offer(outbound, numbered(2));
    got.pollFor(inbound, 2);

    assertThat(numbersOf(got)).containsExactly(0, 2);
  }

  @Test
  void refusesAStreamNameThatIsNotAllowedAndServesTheOthers() {
    String address = newAddress();
    Inbound inbound = listening(address, "rdma.allowed.streams=bay.?, rig-*");
    Outbound mistyped = dialling(address, "rdma.stream.name=bay-1");
    offer(mistyped, numbered(0));
    offer(dialling(address, "rdma.stream.name=bay.1"), numbered(1));
    Collector got = new Collector();

    got.pollFor(inbound, 1);
    eventually(() -> mistyped.status().detail().contains("'bay-1' is not in rdma.allowed.streams"));

    assertThat(got.streams).extracting(InboundStream::name).containsExactly("bay.1");
  }

  @Test
  void usesAllOfABufferThatIsNoPowerOfTwo() {
    String address = newAddress();
    String bytes = "rdma.buffer.bytes=1500000";
    Inbound inbound = listening(address, bytes);
    Outbound outbound = dialling(address, bytes);
    var offers = offerAll(outbound, 10_000, i -> numbered(i, 4 + i % 900));

    Collector got = new Collector();
    got.pollFor(inbound, 10_000);
    offers.join();

    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 10_000).toArray());
    assertThat(inbound.status().bufferCapacityBytes()).isEqualTo(1_500_000);
  }

  private static void takeUpdate(Collector.Got record, int keys, Map<String, Integer> newest) {
    int number = numberOf(record);
    String key = new String(record.key(), UTF_8);
    ByteBuffer value = ByteBuffer.wrap(record.value());
    boolean whole = key.equals("k" + number % keys) && value.capacity() == 4 * (1 + number % 97);
    while (value.hasRemaining()) {
      whole &= value.getInt() == number;
    }
    Integer before = newest.put(key, number);
    if (!whole || (before != null && before >= number)) {
      throw new AssertionError("Update " + number + " is torn, or older than " + before);
    }
  }
}
