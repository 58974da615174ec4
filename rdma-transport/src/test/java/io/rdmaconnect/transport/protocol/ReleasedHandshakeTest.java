package io.rdmaconnect.transport.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.spi.Greeting;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plays the bytes that release 0.1.0 put on a wire to today's code. They must never be edited. */
class ReleasedHandshakeTest {
  private static final String HELLO =
      "0100200000000000e80300000000000007000000000000000000000000000000";
  private static final String FIRST_HEARTBEAT = "0600100001000000e803000000000000";
  private static final String PARTITION =
      "0200200001000000e8030000000000002a000000000000000300000067726964";
  private static final String WELCOME =
      "0300300001000000e8030000000000000000000000000000"
          + "000000000010000000000000000000004000000040420f00";
  private static final String RECORD =
      "4600000001040100000000000000000007002a36fe9c971701000000050000002a00000000000000"
          + "030000000000000076616c75656b67726964040002000000756e69746b560000";
  private static final String STATUS =
      "0400240002000000e8030000000000004800000000000000010000000000000001000000";
  private static final long TIMESTAMP = 1_700_000_000_000_000_007L;

  private final SimulatedLink link = new SimulatedLink(64);

  @ParameterizedTest
  @CsvSource({
    "RING, OUTBOUND, 52444d4301010100, 52444d4301010200",
    "RING, INBOUND, 52444d4301010200, 52444d4301010100",
    "TABLE, OUTBOUND, 52444d4301020100, 52444d4301020200",
    "TABLE, INBOUND, 52444d4301020200, 52444d4301020100"
  })
  void greetsAsTheReleaseDid(Protocol protocol, Direction direction, String ours, String theirs) {
    var greeting = new Greeting(protocol, direction);

    assertThat(greeting.encode()).isEqualTo(bytes(ours));
    assertThat(greeting.mismatch(bytes(theirs))).isNull();
  }

  @Test
  void readsAReleasedRefusal() {
    assertThat(Greeting.refusalIn(bytes("52444d430100000069742069732066756c6c2e")))
        .isEqualTo("it is full.");
  }

  @Test
  void takesTheRecordOfAReleasedSender() {
    var got = new Collector();
    send(link.wire, HELLO);
    link.stepReceivers();
    link.receiveCursor.read(got, 10);
    link.stepReceivers();

    byte[] record = bytes(RECORD);
    link.wire.attach(0, 0, SimulatedLink.RING_BYTES).copyFrom(MemorySegment.ofArray(record));
    link.wire.writeAndAnnounce(0, record.length, record.length);
    link.wire.deliverAll();
    link.stepReceivers();
    link.receiveCursor.read(got, 10);

    Collector.Got only = got.records.getFirst();
    assertThat(only.stream().run()).isEqualTo(7);
    assertThat(only.key()).asString(UTF_8).isEqualTo("k");
    assertThat(only.value()).asString(UTF_8).isEqualTo("value");
    assertThat(only.timestampNanos()).isEqualTo(TIMESTAMP);
    assertThat(only.origin()).isEqualTo("grid-3@42");
    assertThat(only.headers().getFirst().name()).isEqualTo("unit");
    assertThat(only.headers().getFirst().value()).asString(UTF_8).isEqualTo("kV");
  }

  @Test
  void givesAReleasedReceiverItsRecordAndTakesTheAcknowledgement() {
    link.sendBuffer.tryOffer(
        new OutboundRecord()
            .key("k".getBytes(UTF_8))
            .value("value".getBytes(UTF_8))
            .timestampNanos(TIMESTAMP)
            .headers(List.of(new Header("unit", "kV".getBytes(UTF_8))))
            .origin("grid", 3, 42));
    SimulatedWire receiver = link.wire.other();
    link.stepSender();
    for (String message : List.of(FIRST_HEARTBEAT, PARTITION, WELCOME)) {
      send(receiver, message);
    }
    link.stepSender();
    link.wire.deliverAll();
    send(receiver, STATUS);
    link.stepSender();

    assertThat(receiver.region().memory().toArray(ValueLayout.JAVA_BYTE)).startsWith(bytes(RECORD));
    assertThat(link.sendBuffer.acknowledged()).isEqualTo(1);
    assertThat(link.faults).isEmpty();
  }

  private static void send(SimulatedWire from, String hex) {
    from.send(bytes(hex), hex.length() / 2, false);
    from.deliverAll();
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex);
  }
}
