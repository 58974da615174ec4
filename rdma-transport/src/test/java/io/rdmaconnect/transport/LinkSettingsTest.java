package io.rdmaconnect.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LinkSettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rdma.transport=UC                          | TRANSPORT          | UC is not supported
          rdma.transport=tcp                         | TRANSPORT          | TCP is not supported
          rdma.listen=0x1f                           | LISTEN             | LID
          rdma.listen=::1:7                          | LISTEN             | brackets
          rdma.listen=192.0.2.300:7                  | LISTEN             | no IP address
          rdma.listen=rig:70000                      | LISTEN             | 1 to 65535
          rdma.transport=shm                         | LISTEN             | Unix socket
          rdma.connect=192.0.2.0/24:7                | CONNECT            | cannot be dialled
          rdma.transport=ud;rdma.protocol=ring       | PROTOCOL           | Use send
          rdma.transport=ud;overload=block           | OVERLOAD           | Use drop
          rdma.transport=udp;rdma.protocol=ring      | PROTOCOL           | rdma.protocol=send
          rdma.transport=udp;overload=block          | OVERLOAD           | Use drop
          rdma.transport=udp;rdma.connect=rig:7      | CONNECT            | the sender dials
          rdma.transport=udp;rdma.listen=239.0.0.1:7 | LISTEN             | rdma.multicast.group
          rdma.multicast.group=239.0.0.1:7           | MULTICAST_GROUP    | rdma.transport=ud
          rdma.ring.bytes=5000                       | RING_BYTES         | Use 4096
          rdma.qp.max.recv.wrs=8                     | MAX_RECV_WRS       | at least 16
          rdma.recv.low.watermark=64                 | RECV_LOW_WATERMARK | which is 64
          rdma.allowed.peers=192.0.2.0/33            | ALLOWED_PEERS      | CIDR
          rdma.batch.size=many                       | BATCH_SIZE         | 1 to 4096
          """)
  void putsEachFaultOnItsOwnKey(String keys, LinkKey key, String remedy) {
    String[] config = ("rdma.listen=192.0.2.1:7;" + keys).split(";", -1);

    SettingsException thrown =
        catchThrowableOfType(
            SettingsException.class, () -> LinkFixture.settings(Direction.INBOUND, config));

    assertThat(thrown.faults()).containsOnlyKeys(key);
    assertThat(thrown.faults().get(key)).contains(remedy);
  }

  @Test
  void anyTextGivesSettingsOrFaultsWithNoControlCharacters() {
    String[] texts = {
      "",
      " ",
      "0",
      "-1",
      "1",
      "64",
      "4096",
      "99999999999",
      "1e400",
      "NaN",
      "ud",
      "udp",
      "shm",
      "table",
      "send",
      "true",
      ",",
      ":",
      "[]:1",
      "[::]:1",
      "a:1,a:1",
      "/x",
      "a\nb:1",
      "239.0.0.1:1",
      "%s"
    };
    SplittableRandom random = new SplittableRandom(3);
    List<LinkKey> all = List.of(LinkKey.values());
    int valid = 0;
    for (int i = 0; i < 20_000; i++) {
      Map<String, String> config = new HashMap<>(Map.of("rdma.listen", "rig:1"));
      for (int keys = random.nextInt(5); keys > 0; keys--) {
        LinkKey key = all.get(random.nextInt(all.size()));
        config.put(key.key(), texts[random.nextInt(texts.length)]);
      }
      try {
        LinkSettings.parse(
            config, i % 2 == 0 ? Direction.INBOUND : Direction.OUTBOUND, Protocol.RING);
        valid++;
      } catch (SettingsException e) {
        assertThat(String.join("", e.faults().values())).doesNotContainPattern("\\p{Cntrl}");
      }
    }

    assertThat(valid).isBetween(1000, 19_000);
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void aSourceAndASinkWithDefaultsFitEightMebibytesTogether(Protocol protocol) {
    long locked = 0;
    for (Direction direction : Direction.values()) {
      var settings = LinkSettings.parse(Map.of("rdma.listen", "rig:1"), direction, protocol);
      locked += Host.lockedBytes(settings, direction, 1);
    }

    assertThat(locked).isBetween(1L << 20, 8L << 20);
  }

  @Test
  void sixtyFourSendPeersFitEightMebibytesWithTheAdaptersQueues() {
    var settings =
        LinkSettings.parse(Map.of("rdma.listen", "rig:1"), Direction.INBOUND, Protocol.SEND);

    assertThat(Host.lockedBytes(settings, Direction.INBOUND, 64)).isBetween(6L << 20, 8L << 20);
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.128/25, 192.0.2.200, true",
    "192.0.2.128/25, 192.0.2.127, false",
    "192.0.2.7, 192.0.2.7, true",
    "0.0.0.0/0, 2001:db8::1, false",
    "2001:db8::/33, 2001:db8:7fff::1, true",
    "2001:db8::/33, 2001:db8:8000::1, false"
  })
  void aBlockHoldsExactlyItsAddresses(String block, String address, boolean held) {
    assertThat(Cidr.parse(block).contains(InetAddress.ofLiteral(address))).isEqualTo(held);
  }
}
