package io.rdmaconnect.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Host;
import java.net.InetAddress;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HostChecksTest {
  private static final Host.Port GOOD = port("ACTIVE", "192.0.2.1");

  @Test
  void eachUnusablePortGetsItsOwnRemedy() {
    assertProblem(host().checkPorts().getFirst(), "no RDMA device", "rdma link add");
    assertProblem(host(port("DOWN")).checkPorts().getFirst(), "DOWN", "ip link set ib0 up");
    assertProblem(host(port("INIT")).checkPorts().getFirst(), "opensm");
    assertProblem(host(port("ACTIVE")).checkPorts().getFirst(), "no IP address", "dev ib0");
  }

  @Test
  void aSparePortThatIsDownIsOnlyAWarning() {
    assertThat(host(GOOD, port("DOWN")).checkPorts())
        .extracting(Finding::level)
        .containsExactly(Finding.Level.OK, Finding.Level.WARNING);
  }

  @Test
  void aListeningAddressMustBeOnAnActivePort() {
    HostChecks host = host(GOOD, port("DOWN", "192.0.2.2"));

    assertThat(host.listenAddress(at("192.0.2.1")).isProblem()).isFalse();
    assertThat(host.listenAddress(at("0.0.0.0")).isProblem()).isFalse();
    assertProblem(host.listenAddress(at("192.0.2.2")), "DOWN");
    assertProblem(host.listenAddress(at("192.0.2.9")), "no RDMA device", "one of 192.0.2.1.");
  }

  @Test
  void aBondsAddressIsGoodWhileOneOfItsPortsIsActive() {
    assertThat(host(port("DOWN", "192.0.2.1"), GOOD).listenAddress(at("192.0.2.1")).isProblem())
        .isFalse();
  }

  @Test
  void aDeviceThatCannotBeOpenedIsAProblemOnlyIfItIsNeeded() {
    Host.Port forbidden = port("INACCESSIBLE", "192.0.2.2");

    assertProblem(host(forbidden).checkPorts().getFirst(), "/dev/infiniband", "--device");
    assertProblem(host(GOOD, forbidden).listenAddress(at("192.0.2.2")), "cannot be opened");
    assertThat(host(GOOD, forbidden).checkPorts()).noneMatch(Finding::isProblem);
  }

  @Test
  void anIwarpPortIsNeitherUsedNorOffered() {
    List<InetAddress> address = List.of(InetAddress.ofLiteral("192.0.2.2"));
    var iwarp = new Host.Port("irdma0", 1, "ACTIVE", "iWARP", 4096, List.of("eth0"), address);

    assertProblem(host(iwarp).checkPorts().getFirst(), "iWARP", "RoCE mode");
    assertProblem(host(GOOD, iwarp).listenAddress(at("192.0.2.2")), "iWARP");
    assertProblem(host(GOOD, iwarp).listenAddress(at("192.0.2.9")), "one of 192.0.2.1.");
  }

  @Test
  void theMemlockLimitMustCoverTheNeed() {
    assertThat(host().memlock(8 << 20, "It").isProblem()).isFalse();
    assertProblem(host().memlock(9 << 20, "It"), "8 MiB", "9 MiB", "LimitMEMLOCK");
    assertThat(new HostChecks(List.of(), OptionalLong.empty()).memlock(1L << 40, "It").isProblem())
        .isFalse();
  }

  private static void assertProblem(Finding finding, String... parts) {
    assertThat(finding.isProblem()).isTrue();
    assertThat(finding.text()).contains(parts);
  }

  private static HostChecks host(Host.Port... ports) {
    return new HostChecks(List.of(ports), OptionalLong.of(8 << 20));
  }

  private static Address.Network at(String host) {
    return new Address.Network(host, 1337);
  }

  private static Host.Port port(String state, String... addresses) {
    List<InetAddress> parsed = Stream.of(addresses).map(InetAddress::ofLiteral).toList();
    return new Host.Port("mlx5_0", 1, state, "InfiniBand", 4096, List.of("ib0"), parsed);
  }
}
