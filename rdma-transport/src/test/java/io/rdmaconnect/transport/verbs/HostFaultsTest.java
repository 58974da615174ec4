package io.rdmaconnect.transport.verbs;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.rdmaconnect.transport.Host;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.linux.CFunction;
import io.rdmaconnect.transport.linux.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** What is said of a host with a spare port, a forbidden device or a bond. */
@Tag("verbs")
@EnabledIfEnvironmentVariable(
    named = "RDMA_TEST_GUEST",
    matches = "1",
    disabledReason = "They change the host's devices")
class HostFaultsTest extends LinkFixture {
  private static final CFunction CAPGET = Libc.LIBRARY.function("capget", INT, POINTER, POINTER);
  private static final CFunction CAPSET = Libc.LIBRARY.function("capset", INT, POINTER, POINTER);
  private static final int CAPABILITY_VERSION_3 = 0x20080522;
  private static final int CAP_DAC_OVERRIDE = 1;

  private static final String ADD_SPARE =
      "ip link add spare0 type dummy && rdma link add spare type rxe netdev spare0";
  private static final String REMOVE_SPARE = "rdma link delete spare && ip link delete spare0";
  private static final String FORBID_SPARE =
      "chmod 0 /dev/infiniband/$(basename $(dirname $(grep -lx spare"
          + " /sys/class/infiniband_verbs/*/ibdev)))";

  @Override
  protected String[] commonKeys() {
    return new String[0];
  }

  @Test
  void aSparePortThatIsDownIsNotBlamedForAFailedDial() throws Exception {
    TestDevice.run(ADD_SPARE);
    try {
      assertThat(Host.ports()).filteredOn(port -> !port.isActive()).hasSize(1);

      assertThat(faultOfADialWithNoRoute()).contains("has a route").doesNotContain("spare");
    } finally {
      TestDevice.run(REMOVE_SPARE);
    }
  }

  @Test
  void aForbiddenDeviceHidesNeitherTheOthersNorTheCauseOfAFailedDial() throws Exception {
    TestDevice.run(ADD_SPARE + " && " + FORBID_SPARE);
    try {
      assertThat(asAnOrdinaryUser(this::faultOfADialWithNoRoute)).contains("has a route");
      assertThat(asAnOrdinaryUser(Host::ports))
          .extracting(Host.Port::device, Host.Port::state)
          .containsExactlyInAnyOrder(tuple("rxe0", "ACTIVE"), tuple("spare", "INACCESSIBLE"));
    } finally {
      TestDevice.run(REMOVE_SPARE);
    }
  }

  @Test
  void aForbiddenConnectionManagerIsNotTakenForAMissingDevice() throws Exception {
    TestDevice.run("chmod 0 /dev/infiniband/rdma_cm");
    try {
      Inbound inbound = asAnOrdinaryUser(() -> inbound("rdma.listen=" + TestDevice.newAddress()));

      eventually(() -> inbound.status().detail().contains("/dev/infiniband"));

      assertThat(inbound.status().detail()).contains("rdma_cm", "permission denied");
    } finally {
      TestDevice.run("chmod 666 /dev/infiniband/rdma_cm");
    }
  }

  /** The guest has no IPoIB, so its sysfs is faked: {@code fabric0} is a bond over {@code ib0}. */
  @Test
  void anAddressOnABondOverIpoibBelongsToThePort() throws Exception {
    TestDevice.run(
        """
        set -e
        mount -t tmpfs fake /sys/class/infiniband
        cd /sys/class/infiniband
        mkdir -p rxe0/ports/1 rxe0/device/net/ib0
        cd rxe0/device/net/ib0
        echo 0 >dev_port
        echo 32 >type
        ln -s /sys/devices/virtual/net/fabric0 upper_fabric0
        """);
    try {
      List<Host.Port> ports = Host.ports();

      assertThat(ports.getFirst().interfaces()).containsExactly("ib0", "fabric0");
      assertThat(ports.getFirst().addresses()).contains(InetAddress.ofLiteral(TestDevice.host()));
    } finally {
      TestDevice.run("umount /sys/class/infiniband");
    }
  }

  private String faultOfADialWithNoRoute() {
    try (Outbound outbound = dialling("203.0.113.1:" + TestDevice.newPort())) {
      eventually(() -> outbound.status().faults() > 0);
      return outbound.status().detail();
    }
  }

  /**
   * Runs it on a thread that, like those that it starts, may write only what a file's mode says.
   */
  private static <T> T asAnOrdinaryUser(Callable<T> action) throws Exception {
    var task =
        new FutureTask<>(
            () -> {
              dropCapability(CAP_DAC_OVERRIDE);
              return action.call();
            });
    Thread.ofPlatform().start(task);
    return task.get();
  }

  private static void dropCapability(int capability) {
    try (Arena arena = Arena.ofConfined()) {
      long thisThread = arena.allocateFrom(JAVA_INT, CAPABILITY_VERSION_3, 0).address();
      // Its first word is the low half of the effective set.
      MemorySegment sets = arena.allocate(JAVA_INT, 6);
      assertThat(CAPGET.call(thisThread, sets.address())).isZero();
      sets.set(JAVA_INT, 0, sets.get(JAVA_INT, 0) & ~(1 << capability));
      assertThat(CAPSET.call(thisThread, sets.address())).isZero();
    }
  }
}
