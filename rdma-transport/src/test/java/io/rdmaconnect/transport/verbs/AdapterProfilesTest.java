package io.rdmaconnect.transport.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Host;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.RecordRefusedException;
import io.rdmaconnect.transport.verbs.ffi.Check;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Links on Soft-RoCE, while the wrappers of {@code lab/adapters} keep an adapter's rules. */
@Tag("adapters")
class AdapterProfilesTest extends LinkFixture {
  private static final String SEND = "rdma.protocol=send";
  private static final String UD = "rdma.transport=ud";
  private static final String ASK_OFTEN = "rdma.peer.timeout.ms=1000";

  /** On both sides of each profile's inline limit. */
  private static final int[] SIZES = {4, 64, 96, 97, 101, 102, 104, 512, 828, 829, 956, 957, 2048};

  private final String address = TestDevice.newAddress();

  @Override
  protected String[] commonKeys() {
    return new String[0];
  }

  @ParameterizedTest
  @ValueSource(strings = {"mlx5", "bnxt_re", "irdma", "infiniband"})
  void aDefaultSourceGetsEveryFrame(String profile) {
    AdapterProfile.use(profile);

    assertStreams(listening(address, SEND), dialling(address, SEND), SIZES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mlx5", "bnxt_re", "irdma", "infiniband"})
  void aDefaultSinkFillsARingAndServesReads(String profile) {
    AdapterProfile.use(profile);
    Inbound inbound = listening(address);
    Outbound outbound = dialling(address);

    assertStreams(
        inbound, outbound, IntStream.concat(IntStream.of(SIZES), IntStream.of(300_000)).toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"mlx5", "infiniband"})
  void aDatagramsSenderIsNamedOnlyFromBytesThatAreDefined(String profile) {
    AdapterProfile.use(profile);

    Collector got = assertStreams(listening(address, UD), dialling(address, UD), SIZES);

    assertThat(got.streams)
        .extracting(InboundStream::name)
        .containsExactly(profile.equals("infiniband") ? "lid-7" : TestDevice.host());
  }

  @Test
  void aListenerAndADiallerRefuseIwarp() {
    AdapterProfile.use("iwarp");
    Inbound inbound = inbound("rdma.listen=" + address);
    Outbound outbound = dialling(address);

    eventually(() -> inbound.status().detail().contains("iWARP"));
    eventually(() -> outbound.status().detail().contains("iWARP"));

    assertThat(inbound.status().listening()).isFalse();
    assertThat(outbound.status().connections()).isZero();
  }

  @Test
  void theHostsPortsShowIwarp() {
    AdapterProfile.use("iwarp");

    assertThat(Host.ports()).extracting(Host.Port::linkLayer).containsExactly("iWARP");
  }

  @Test
  void aSendQueueDeeperThanMlx5GivesStepsDown() {
    AdapterProfile.use("mlx5");
    Inbound inbound = listening(address);

    assertStreams(inbound, dialling(address, "rdma.qp.max.send.wrs=16384"), SIZES);
  }

  @Test
  void aRemovedAdapterLeaksNoDescriptorAndLogsNoWarning() throws Exception {
    AdapterProfile.use("mlx5");
    // librdmacm keeps the device open from its first use on.
    listening(address, SEND).close();
    long descriptors = openDescriptors();
    Inbound inbound = listening(address, SEND);
    Outbound outbound = dialling(address, SEND);
    assertStreams(inbound, outbound, SIZES);
    AdapterProfile.use("mlx5 removed");

    String log =
        logOf(
            () -> {
              inbound.close();
              outbound.close();
            });

    assertThat(AdapterProfile.strikes()).isPositive();
    assertThat(openDescriptors()).isLessThanOrEqualTo(descriptors);
    assertThat(LoggerFactory.getLogger(Check.class).isWarnEnabled()).isTrue();
    assertThat(log).doesNotContain("Cannot free");
  }

  @Test
  void sharedReceivesComeBackFromPeersThatDieWithinAFrame() {
    AdapterProfile.use("mlx5");
    Inbound inbound = listening(address, SEND, "rdma.qp.max.recv.wrs=2");
    Outbound survivor = dialling(address, SEND);
    eventually(() -> inbound.status().peers() == 1);

    dieWithinFrames("mlx5", 2, inbound);

    assertStreams(inbound, survivor, SIZES);
    assertThat(survivor.status().connections()).isOne();
  }

  @Test
  void sharedReceivesThatBnxtReLosesStarveNobody() {
    AdapterProfile.use("bnxt_re");
    Inbound inbound = listening(address, SEND, "rdma.qp.max.recv.wrs=4");
    Outbound survivor = dialling(address, SEND);
    eventually(() -> inbound.status().peers() == 1);

    for (int peer = 0; peer < 4; peer++) {
      dieWithinFrames("bnxt_re", 1, inbound);
    }

    assertStreams(inbound, survivor, SIZES);
    assertThat(survivor.status().connections()).isOne();
    assertStreams(inbound, dialling(address, SEND), SIZES);
  }

  @Test
  void aDatagramSenderGoesOnWhileTheSubnetManagerIsAway() {
    AdapterProfile.use("infiniband");
    Inbound inbound = listening(address, UD);
    Outbound outbound = dialling(address, UD, ASK_OFTEN);
    eventually(() -> outbound.status().peers() == 1);

    AdapterProfile.use("infiniband no-subnet-manager");
    // Four questions take one peer timeout.
    eventually(() -> AdapterProfile.strikes() > 6 || outbound.status().faults() > 0);

    assertThat(outbound.status().faults()).as("%s", outbound.status()).isZero();
    assertStreams(inbound, outbound, SIZES);
  }

  @Test
  void aDatagramSenderFollowsItsReceiverToANewLid() {
    AdapterProfile.use("infiniband");
    listening(address, UD);
    Outbound outbound = dialling(address, UD, ASK_OFTEN);
    eventually(() -> outbound.status().peers() == 1);

    AdapterProfile.use("infiniband new-lid");
    eventually(() -> AdapterProfile.strikes() > 2);

    assertThat(outbound.status().connections()).isEqualTo(2);
  }

  @Test
  void aDatagramAboveThePathsMtuIsRefusedAndNotLost() {
    AdapterProfile.use("infiniband");
    Inbound inbound = listening(address, UD);
    Outbound outbound = dialling(address, UD);
    assertStreams(inbound, outbound, 2048);

    assertThatThrownBy(() -> offer(outbound, numbered(0, 2049)))
        .isInstanceOf(RecordRefusedException.class)
        .hasMessageContaining("MTU");
  }

  @Test
  void aWildcardDatagramListenerServesEveryPartition() throws Exception {
    AdapterProfile.use("infiniband");
    int port = TestDevice.newPort();
    TestDevice.run("ip address add 198.51.100.1/24 dev fabric0");
    try (Inbound inbound = listening("0.0.0.0:" + port, UD)) {
      for (String host : List.of(TestDevice.host(), "198.51.100.1")) {
        try (Outbound outbound = dialling(host + ":" + port, UD)) {
          assertStreams(inbound, outbound, SIZES);
        }
      }
    } finally {
      TestDevice.run("ip address delete 198.51.100.1/24 dev fabric0");
    }
  }

  /** A second peer takes that many shared receives, fills none of them, and goes. */
  private void dieWithinFrames(String profile, int frames, Inbound source) {
    AdapterProfile.use(profile + " cut-frames");
    try (Outbound dying = dialling(address, SEND)) {
      offerAll(dying, frames, LinkFixture::numbered).join();
      eventually(() -> AdapterProfile.strikes() == frames);
      AdapterProfile.use(profile);
    }
    eventually(() -> source.status().peers() == 1);
  }

  private static Collector assertStreams(Inbound inbound, Outbound outbound, int... sizes) {
    Random random = new Random(1);
    byte[][] values = new byte[sizes.length][];
    Collector got = new Collector();
    for (int i = 0; i < sizes.length; i++) {
      values[i] = new byte[sizes[i]];
      random.nextBytes(values[i]);
      offer(outbound, new OutboundRecord().value(values[i]));
      // One at a time, so that no ring write takes a short record past the inline limit.
      got.pollFor(inbound, i + 1);
    }
    assertThat(got.records).extracting(Collector.Got::value).containsExactly(values);
    return got;
  }

  private static String logOf(Runnable action) {
    PrintStream original = System.err;
    var log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(original);
    }
    return log.toString(UTF_8);
  }
}
