package io.rdmaconnect.lab.machine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;

/**
 * Two guests, each with a kernel and a Soft-RoCE device of its own, joined by a {@link Wire}. Their
 * MTUs differ, since equal ends hide faults. Closing ends all their programs.
 */
public final class TwoHosts implements AutoCloseable {
  private final WireEnd standardEnd = new WireEnd(1, 1500);
  private final WireEnd jumboEnd = new WireEnd(2, 9000);
  private final Wire wire = new Wire(standardEnd, jumboEnd);
  private final Guest standard;
  private final Guest jumbo;

  private TwoHosts(Workspace workspace) {
    standard = wired(workspace, standardEnd);
    jumbo = wired(workspace, jumboEnd);
  }

  /** False where {@code ./run} chose this host's own device, and so prepared no guest. */
  public static boolean isAvailable() {
    return System.getenv(Guest.IMAGE_VARIABLE) != null;
  }

  /** Boots both at once. */
  public static TwoHosts boot(Workspace workspace) {
    TwoHosts hosts = new TwoHosts(workspace);
    try {
      List<Guest> both = List.of(hosts.standard, hosts.jumbo);
      both.forEach(Guest::startQemu);
      both.forEach(Guest::awaitReady);
      return hosts;
    } catch (RuntimeException e) {
      hosts.close();
      throw e;
    }
  }

  /** The guest at 192.0.2.1. Its MTU of 1500 gives RDMA 1,024 bytes. */
  public Guest standard() {
    return standard;
  }

  /** The guest at 192.0.2.2. Its MTU of 9000 gives RDMA 4,096 bytes. */
  public Guest jumbo() {
    return jumbo;
  }

  public Wire wire() {
    return wire;
  }

  /** Pulls the plug or puts it back, and waits until both ports are down or active. */
  public void setCarrier(boolean on) {
    setCarrier(standard, standardEnd, on);
    setCarrier(jumbo, jumboEnd, on);
  }

  @Override
  public void close() {
    standard.close();
    jumbo.close();
    wire.close();
  }

  private static void setCarrier(Guest guest, WireEnd end, boolean on) {
    try (Socket monitor = new Socket(InetAddress.ofLiteral("127.0.0.1"), end.monitorPort())) {
      monitor
          .getOutputStream()
          .write(("set_link wire " + (on ? "on\n" : "off\n")).getBytes(US_ASCII));
      Wait.until(
          "the port of " + guest.address() + " follows its carrier",
          () ->
              guest.run("cat", "/sys/class/infiniband/rxe0/ports/1/state").contains("ACTIVE")
                  == on);
    } catch (IOException e) {
      throw new UncheckedIOException("QEMU's monitor does not answer.", e);
    }
  }

  private Guest wired(Workspace workspace, WireEnd end) {
    return new Guest(
        workspace,
        end.host(),
        List.of("wire_host=" + end.host(), "wire_mtu=" + end.mtu()),
        List.of(
            "-smp",
            "1",
            "-monitor",
            "tcp:127.0.0.1:%d,server=on,wait=off".formatted(end.monitorPort()),
            "-netdev",
            "socket,id=wire,localaddr=127.0.0.1:%d,udp=127.0.0.1:%d"
                .formatted(end.framePort(), wire.port()),
            "-device",
            "virtio-net-pci,netdev=wire,romfile=,mac=52:54:00:00:01:0" + end.host()));
  }
}
