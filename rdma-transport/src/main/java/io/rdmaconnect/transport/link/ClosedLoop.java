package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.DuplexChannel;
import io.rdmaconnect.transport.spi.Session;
import io.rdmaconnect.transport.verbs.queue.QueuePlan;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The link that a source and a sink share. Either may leave and return while it goes on. */
final class ClosedLoop implements Role {
  private final OwnThreadDriver driver;
  private final LinkSettings sourcesFirstSettings;
  private final LinkSettings sinksFirstSettings;

  private volatile @Nullable DuplexDriver source;
  private volatile @Nullable DuplexDriver sink;

  private ClosedLoop(LinkSettings ofSource, LinkSettings ofSink) {
    sourcesFirstSettings = ofSource;
    sinksFirstSettings = ofSink;
    driver =
        new OwnThreadDriver(
            "duplex-" + ofSource.duplexName(), merge(ofSource, ofSink), this::wakeHalves);
  }

  static ClosedLoop start(DuplexDriver source, DuplexDriver sink) {
    var loop = new ClosedLoop(source.settings, sink.settings);
    loop.setHalves(source, sink);
    loop.driver.start(loop);
    return loop;
  }

  void setHalves(@Nullable DuplexDriver newSource, @Nullable DuplexDriver newSink) {
    adopt(newSource, sourcesFirstSettings);
    adopt(newSink, sinksFirstSettings);
    source = newSource;
    sink = newSink;
    driver.wakeLink();
  }

  boolean isOver() {
    return driver.report.isOver();
  }

  void close() {
    driver.close();
  }

  /** Like a sender, it serves one peer at a time. */
  @Override
  public Direction direction() {
    return Direction.OUTBOUND;
  }

  @Override
  public Session openSession(Channel channel) {
    return new DuplexSession((DuplexChannel) channel, () -> source, () -> sink, driver.report);
  }

  @Override
  public int doWork() {
    return doWorkOf(source) + doWorkOf(sink);
  }

  private static int doWorkOf(@Nullable DuplexDriver half) {
    return half == null ? 0 : half.role().doWork();
  }

  private void adopt(@Nullable DuplexDriver half, LinkSettings first) {
    if (half == null) {
      return;
    }
    half.runOn(driver);
    LinkSettings now = half.settings;
    if (!now.queues().equals(first.queues())
        || !now.tuning().equals(first.tuning())
        || !now.timeouts().equals(first.timeouts())
        || now.guards().maxRecordBytes() != first.guards().maxRecordBytes()) {
      half.report.limited(
          "The closed loop keeps the queues, timeouts and rdma.max.record.bytes that it started with. To change them, stop both its source and its sink.");
    }
  }

  private void wakeHalves() {
    Stream.of(source, sink).filter(Objects::nonNull).forEach(DuplexDriver::wakeUser);
  }

  /** The source's keys size the way in, and the sink's the way out. */
  private static LinkSettings merge(LinkSettings in, LinkSettings out) {
    LinkSettings.Queues receives = in.queues();
    LinkSettings.Queues sends = out.queues();
    LinkSettings.QueuePairTuning tuning = out.tuning();
    return new LinkSettings(
        in.transport(),
        in.protocol(),
        in.addresses(),
        "",
        out.timeouts(),
        new LinkSettings.Guards(
            in.guards().allowedPeers(),
            1,
            Math.max(in.guards().maxRecordBytes(), out.guards().maxRecordBytes()),
            in.guards().socketPermissions()),
        in.flow().idle() == LinkSettings.Idle.SPIN ? in.flow() : out.flow(),
        new LinkSettings.Queues(
            sends.sendRequests(),
            receives.receiveRequests(),
            sends.sendCompletions(),
            receives.receiveCompletions(),
            OptionalInt.of(new QueuePlan(out, Direction.OUTBOUND).inlineBytes()),
            sends.signalInterval(),
            receives.lowWatermark(),
            Math.max(sends.batchSize(), receives.batchSize()),
            /* sharedReceives= */ false),
        new LinkSettings.QueuePairTuning(
            tuning.retryCount(),
            tuning.rnrRetryCount(),
            tuning.ackTimeout(),
            in.tuning().minRnrTimer(),
            tuning.typeOfService().isPresent()
                ? tuning.typeOfService()
                : in.tuning().typeOfService(),
            tuning.readDepth()),
        in.udp(),
        in.duplexName());
  }
}
