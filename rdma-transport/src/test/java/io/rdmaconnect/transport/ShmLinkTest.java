package io.rdmaconnect.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShmLinkTest extends RingLinkContract {
  @TempDir Path folder;
  private int addresses;

  @Override
  protected String[] commonKeys() {
    return new String[] {"rdma.transport=shm", "rdma.reconnect.backoff.max.ms=100"};
  }

  @Override
  protected int tableUpdates() {
    return 1_000_000;
  }

  @Override
  protected String newAddress() {
    return folder.resolve("link " + addresses++).toString();
  }

  @Test
  void keepsItsSocketPrivateUnlessToldOtherwiseAndRemovesIt() throws IOException {
    Path own = Path.of(newAddress());
    Path shared = Path.of(newAddress());
    Inbound inbound = listening(own.toString());
    listening(shared.toString(), "rdma.shm.access=group");

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(own)))
        .isEqualTo("rw-------");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(shared)))
        .isEqualTo("rw-rw----");
    inbound.close();
    assertThat(own).doesNotExist();
  }

  @Test
  void replacesAStaleSocketButNoOtherFile() throws IOException {
    String stale = newAddress();
    try (var crashed = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      crashed.bind(UnixDomainSocketAddress.of(stale));
    }
    assertThat(listening(stale).status().faults()).isZero();

    Path precious = Files.writeString(Path.of(newAddress()), "results");
    Inbound inbound = inbound("rdma.listen=" + precious);
    eventually(() -> inbound.status().state() == LinkState.FAILED);
    assertThat(inbound.status().detail()).contains("is no socket");
    assertThat(precious).hasContent("results");
  }

  @Test
  void fiveHundredReconnectsLeaveNothingBehind() throws IOException {
    String address = newAddress();
    Inbound inbound = listening(address, "rdma.ring.bytes=4096");
    Collector got = new Collector();
    long descriptors = 0;
    for (int i = 0; i <= 500; i++) {
      try (Outbound outbound = dialling(address, "rdma.buffer.bytes=1048576")) {
        offer(outbound, numbered(i));
        got.pollFor(inbound, i + 1);
      }
      if (i == 0) {
        eventually(() -> mappings() == 0);
        descriptors = openDescriptors();
      }
    }

    long before = descriptors;
    eventually(() -> mappings() == 0 && openDescriptors() <= before);
    assertThat(linkThreads()).isEqualTo(1);
    assertThat(inbound.status().reconnects()).isEqualTo(500);
  }

  private static long mappings() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("memfd:rdma-connect"))
        .count();
  }
}
