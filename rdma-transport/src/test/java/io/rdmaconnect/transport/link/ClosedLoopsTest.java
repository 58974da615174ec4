package io.rdmaconnect.transport.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.Outbound;
import org.junit.jupiter.api.Test;

/** Halves that have no partner, and so open no device. */
class ClosedLoopsTest extends LinkFixture {
  @Override
  protected String[] commonKeys() {
    return new String[] {"rdma.protocol=send", "rdma.duplex.name=rig"};
  }

  @Test
  void aHalfAloneWaitsAndSaysWhatFor() {
    Inbound source = inbound("rdma.listen=192.0.2.1:1");

    assertThat(source.status().state()).isEqualTo(LinkState.WAITING);
    assertThat(source.status().listening()).isFalse();
    assertThat(source.status().detail())
        .contains("Waiting for a sink", "rdma.duplex.name", "same worker");
  }

  @Test
  void halvesWithOtherAddressesBothSaySoUntilOneLeaves() {
    Inbound source = inbound("rdma.listen=192.0.2.1:1");
    Outbound sink = outbound(Outbound.Reconnect.RESEND, "rdma.listen=192.0.2.1:2");

    assertThat(source.status().detail()).contains("The sink", "other addresses");
    assertThat(sink.status().detail()).contains("The source", "other addresses");
    source.close();
    assertThat(sink.status().detail()).contains("Waiting for a source");
  }

  @Test
  void aSecondSourceWaitsForTheFirstOnesPlace() {
    Inbound first = inbound("rdma.listen=192.0.2.1:1");
    Inbound second = inbound("rdma.listen=192.0.2.1:1");

    assertThat(second.status().detail()).contains("Another source");
    first.close();
    assertThat(second.status().detail()).contains("Waiting for a sink");
  }

  @Test
  void onlyOnePeerOnSendCanShareAConnection() {
    assertThatThrownBy(() -> inbound("rdma.listen=192.0.2.1:1", "rdma.protocol=ring"))
        .hasMessageContaining("Only send on rc");
    assertThatThrownBy(() -> inbound("rdma.listen=192.0.2.1:1,192.0.2.1:2"))
        .hasMessageContaining("one peer");
  }
}
