package io.rdmaconnect.lab.bench.agent;

import io.rdmaconnect.lab.machine.Wait;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Resume;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The product's public API: a link for each way that the job names with {@code to} and {@code at}.
 */
final class LinkPipe implements Pipe, InboundHandler {
  private static final Duration WAIT = Duration.ofMillis(10);
  private static final int POLL_LIMIT = 4096;

  private final Check check;
  private final boolean isNamedRun;
  private final Duration pollWait;
  private final OutboundRecord record = new OutboundRecord();
  private final @Nullable Inbound inbound;
  private final @Nullable Outbound outbound;
  private @Nullable InboundStream stream;
  private long nextPosition;

  LinkPipe(Terms terms, Check check) {
    this.check = check;
    pollWait = terms.has("impatient") ? Duration.ZERO : WAIT;
    isNamedRun = terms.has("run");
    boolean threaded = terms.has("threaded");
    inbound =
        terms.has("at") ? listen(terms.with("rdma.listen", terms.text("at")), threaded) : null;
    outbound =
        terms.has("to") ? dial(terms.with("rdma.connect", terms.text("to")), threaded) : null;
  }

  private static Inbound listen(Terms keys, boolean threaded) {
    LinkSettings settings = LinkSettings.parse(keys.values(), Direction.INBOUND, Protocol.RING);
    return threaded
        ? Inbound.open("bench", settings)
        : Inbound.openWithoutThread("bench", settings);
  }

  private static Outbound dial(Terms keys, boolean threaded) {
    LinkSettings settings = LinkSettings.parse(keys.values(), Direction.OUTBOUND, Protocol.RING);
    if (keys.has("run")) {
      Description run = Description.NONE.withRun(0, keys.text("run"), Map.of());
      return Outbound.open("bench", settings, Outbound.Reconnect.RESEND, List.of(run));
    }
    return threaded
        ? Outbound.open("bench", settings, Outbound.Reconnect.RESEND)
        : Outbound.openWithoutThread("bench", settings, Outbound.Reconnect.RESEND);
  }

  @Override
  public boolean connect() {
    if (inbound != null) {
      poll();
    }
    flush();
    LinkStatus status = outbound().status();
    if (status.state() == LinkState.FAILED) {
      throw new IllegalStateException(status.detail());
    }
    return status.state() == LinkState.CONNECTED;
  }

  @Override
  public boolean offer(byte[] sample) {
    return outbound().append(record.value(sample)) || outbound().offer(record, WAIT);
  }

  @Override
  public void flush() {
    outbound().flush();
  }

  @Override
  public long confirmed() {
    return outbound().acknowledged();
  }

  @Override
  public void awaitConfirmed(long count) {
    var _ = outbound().awaitAcknowledged(count, WAIT);
  }

  @Override
  public void finish() {
    if (isNamedRun && !outbound().finish(Wait.PATIENCE)) {
      throw new IllegalStateException("The receiver never confirmed the run's end.");
    }
  }

  @Override
  public int poll() {
    int events = Objects.requireNonNull(inbound).poll(this, POLL_LIMIT, pollWait);
    if (events > 0 && stream != null) {
      stream.acknowledge(nextPosition);
    }
    return events;
  }

  @Override
  public void onConnect(InboundStream connected) {
    stream = connected;
    connected.resume(Resume.at(nextPosition));
  }

  @Override
  public void onRecord(InboundStream from, InboundRecord received) {
    check.take(received.array(), received.valueOffset(), received.valueLength());
    nextPosition = received.position() + 1;
  }

  private Outbound outbound() {
    return Objects.requireNonNull(outbound);
  }

  @Override
  public void close() {
    if (outbound != null) {
      outbound.close();
    }
    if (inbound != null) {
      inbound.close();
    }
  }
}
