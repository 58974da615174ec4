package io.rdmaconnect.connector;

import static io.rdmaconnect.connector.Fixtures.message;
import static io.rdmaconnect.connector.SourceOnShm.repeatUntil;
import static io.rdmaconnect.connector.sink.SinkWorker.P0;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.connector.sink.RdmaSinkTask;
import io.rdmaconnect.connector.sink.SinkWorker;
import io.rdmaconnect.connector.source.StoredOffsets;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Resume;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tasks on real shared-memory links. */
class SharedMemoryTest {
  private final StoredOffsets offsets = new StoredOffsets();
  private final SinkWorker.Topic topic = new SinkWorker.Topic();
  private Path socket;

  @BeforeEach
  void pickSocket(@TempDir Path folder) {
    socket = folder.resolve("link.sock");
  }

  private LinkSettings settings(Direction direction, String... keys) {
    String end = direction == Direction.INBOUND ? "rdma.listen" : "rdma.connect";
    return LinkSettings.parse(
        Fixtures.config(Map.of("rdma.transport", "shm", end, socket.toString()), keys),
        direction,
        Protocol.RING);
  }

  private Outbound sender(String... keys) {
    return Outbound.open("sender", settings(Direction.OUTBOUND, keys), Outbound.Reconnect.RESEND);
  }

  private SinkWorker sink(String key) {
    return new SinkWorker(
            topic, new RdmaSinkTask(), "rdma.transport=shm", "rdma.connect=" + socket, key)
        .assign(P0);
  }

  private static void offer(Outbound sender, byte[] value) {
    assertThat(sender.offer(new OutboundRecord().value(value), Duration.ofSeconds(30))).isTrue();
  }

  private static List<Long> sequences(List<SourceRecord> records) {
    return records.stream().map(record -> ((Struct) record.value()).getInt64("sequence")).toList();
  }

  private static List<Long> upTo(long count) {
    return LongStream.range(0, count).boxed().toList();
  }

  @Test
  void recordsGoFromTheSinkToTheSourceAndAreCommittedOnlyOnceConfirmed() {
    topic.fill(P0, 2000);
    try (var source = new SourceOnShm(socket, offsets);
        var sink = sink("rdma.stream.name=loop")) {
      repeatUntil(() -> sink.poll().metric("Sent").equals(2000L));
      assertThat(sink.commit()).isEmpty();

      repeatUntil(
          () -> {
            source.writeAndConfirm();
            return source.topic.size() >= 2000;
          });
      repeatUntil(() -> sink.poll().commit().equals(Map.of(P0, 2000L)));

      assertThat(sequences(source.topic)).isEqualTo(upTo(2000));
      assertThat(source.topic).extracting(SourceRecord::key).containsOnly("loop");
      String task = "type=source-task,connector=\"in\",task=0";
      assertThat(List.of("Received", "Delivered", "InFlight", "LinkState"))
          .extracting(name -> Fixtures.attribute(task, name))
          .containsExactly(2000L, 2000L, 0L, "CONNECTED");
    }
  }

  @Test
  void eachSampleArrivesOnceThoughTasksDieInsideAMessageAndBeforeConfirming() {
    List<SourceRecord> written = new ArrayList<>();
    try (Outbound sender = sender()) {
      LongStream.range(0, 300)
          .forEach(n -> offer(sender, message("jsonl", 3 * n, 3 * n + 1, 3 * n + 2)));
      for (int crash = 0; crash < 3; crash++) {
        try (var source = new SourceOnShm(socket, offsets, "format=jsonl", "poll.max.records=30")) {
          repeatUntil(() -> !source.write().isEmpty());
          written.addAll(source.topic);
          List<SourceRecord> cutShort = new ArrayList<>();
          repeatUntil(() -> cutShort.addAll(source.poll()));
          written.add(cutShort.getFirst());
          offsets.store(cutShort.getFirst());
        }
      }
      try (var source = new SourceOnShm(socket, offsets, "format=jsonl")) {
        repeatUntil(
            () -> {
              source.writeAndConfirm();
              return sender.acknowledged() == 300;
            });
        written.addAll(source.topic);
      }
    }

    assertThat(sequences(written)).isEqualTo(upTo(900));
    assertThat(written).allMatch(record -> record.headers().size() == 1);
  }

  @Test
  void whatOverloadDropsIsCountedAndAcknowledged() {
    String stream = "type=source-stream,connector=\"in\",task=0,stream=\"rig\"";
    try (var source =
            new SourceOnShm(
                socket, offsets, "format=bytes", "overload=drop", "rdma.buffer.bytes=1048576");
        Outbound sender = sender("rdma.stream.name=rig")) {
      offer(sender, new byte[1]);
      repeatUntil(
          () -> {
            source.writeAndConfirm();
            return sender.acknowledged() == 1;
          });

      LongStream.range(1, 4000).forEach(n -> offer(sender, new byte[1000]));
      repeatUntil(() -> Fixtures.attribute(stream, "Received").equals(4000L));
      repeatUntil(
          () -> {
            source.writeAndConfirm();
            return sender.acknowledged() == 4000;
          });

      assertThat(source.topic).hasSizeLessThan(2000);
      assertThat(Fixtures.attribute(stream, "Dropped")).isEqualTo(4000L - source.topic.size());
      assertThat(Fixtures.attribute(stream, "InFlight")).isEqualTo(0L);
    }
  }

  /** A peer that keeps the offsets that it got, resumes from them and never acknowledges. */
  private static final class Keeper implements InboundHandler {
    final List<Long> offsets = new ArrayList<>();

    @Override
    public void onConnect(InboundStream stream) {
      stream.resume(new Resume(0, List.of(new PartitionPosition("t", 0, offsets.size()))));
    }

    @Override
    public void onRecord(InboundStream stream, InboundRecord record) {
      offsets.add(record.offset());
    }
  }

  @Test
  void aPeerThatComesAndGoesGetsEachRecordOnce() {
    topic.fill(P0, 1000);
    var keeper = new Keeper();
    try (var sink = sink("sink.resume=peer")) {
      for (int wanted : List.of(150, 600, 1000)) {
        try (Inbound peer = Inbound.open("peer", settings(Direction.INBOUND))) {
          repeatUntil(
              () -> {
                sink.poll();
                peer.poll(keeper, 50, Duration.ZERO);
                return keeper.offsets.size() >= wanted;
              });
        }
      }
    }

    assertThat(keeper.offsets).isEqualTo(upTo(1000));
  }

  @Test
  void aTableGetsOnlyEachKeysNewestValueEvenIfTheConsumerCannotBeAsked() {
    LongStream.range(0, 900).forEach(n -> topic.append(P0, "key" + n % 3, null, (double) n));
    topic.append(P0, "key1", null, null);
    List<Double> values = new ArrayList<>();
    var ready = new AtomicBoolean();
    var handler =
        new InboundHandler() {
          @Override
          public void onConnect(InboundStream stream) {}

          @Override
          public void onRecord(InboundStream stream, InboundRecord record) {
            values.add(
                ByteBuffer.wrap(record.value()).order(ByteOrder.LITTLE_ENDIAN).getDouble(24));
          }

          @Override
          public void onReady(InboundStream stream) {
            ready.set(true);
          }
        };
    try (var sink = sink("rdma.protocol=table");
        Inbound reader =
            Inbound.open("reader", settings(Direction.INBOUND, "rdma.protocol=table"))) {
      repeatUntil(
          () -> {
            reader.poll(handler, 10, Duration.ZERO);
            sink.poll();
            return ready.get();
          });
    }

    assertThat(values).containsExactly(897.0, 899.0);
  }
}
