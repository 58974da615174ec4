package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.PeerReport;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.RecordRefusedException;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.Transport;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.SendBuffer;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.protocol.ring.RingSender;
import io.rdmaconnect.transport.protocol.send.FrameSender;
import io.rdmaconnect.transport.protocol.table.TableSender;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.spi.OutboundMessageChannel;
import io.rdmaconnect.transport.spi.PeerLimit;
import io.rdmaconnect.transport.spi.Session;
import io.rdmaconnect.transport.spi.Wire;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Joins a link that sends to its buffer and its user. */
final class OutboundLink implements Outbound {
  private final Driver driver;
  private final SendBuffer buffer;
  private final SendCursor cursor;
  private final Protocol protocol;
  private final boolean isUdp;
  private final PeerLimit ownLimit;
  private final BooleanSupplier reachedAwaited;
  private final BooleanSupplier mayHaveRoom;
  private long awaited;
  private long bufferedWhenFull;

  OutboundLink(
      String name,
      LinkSettings settings,
      Reconnect reconnect,
      List<Description> descriptions,
      boolean ownThread) {
    driver = Driver.create(name, settings, ownThread);
    buffer = new SendBuffer(settings.flow().bufferBytes(), driver.wakers(), descriptions);
    cursor = new SendCursor(buffer, reconnect);
    protocol = settings.protocol();
    isUdp = settings.transport() == Transport.UDP;
    ownLimit =
        new PeerLimit(
            settings.guards().maxRecordBytes(),
            "rdma.max.record.bytes",
            "Raise it at both ends, or send smaller records.");
    reachedAwaited = () -> buffer.acknowledged() >= awaited;
    mayHaveRoom = () -> buffer.bufferedBytes() < bufferedWhenFull || buffer.peerReport() != null;
    driver.start(new Sending(settings, cursor, newRun()));
  }

  @Override
  public boolean offer(OutboundRecord record, Duration wait) {
    driver.report.throwIfOver();
    check(record, RecordLayout.payloadBytes(record));
    return buffer.tryOffer(record) || offerWhenThereIsRoom(record, wait);
  }

  @Override
  public boolean append(OutboundRecord record) {
    driver.report.throwIfOver();
    long payloadBytes = RecordLayout.payloadBytes(record);
    check(record, payloadBytes);
    if (buffer.tryAppend(record, (int) payloadBytes)) {
      return true;
    }
    buffer.flush();
    return false;
  }

  @Override
  public void flush() {
    buffer.flush();
    driver.drive();
  }

  @Override
  public long offered() {
    return buffer.offered();
  }

  @Override
  public long acknowledged() {
    return buffer.acknowledged();
  }

  @Override
  public boolean awaitAcknowledged(long position, Duration wait) {
    buffer.flush();
    awaited = position;
    if (!reachedAwaited.getAsBoolean()) {
      driver.await(reachedAwaited, Driver.nanos(wait));
    }
    if (driver.report.isOver() && !reachedAwaited.getAsBoolean()) {
      driver.report.throwIfOver();
    }
    return reachedAwaited.getAsBoolean();
  }

  @Override
  public boolean finish(Duration wait) {
    buffer.flush();
    long end = offered();
    buffer.runEnd.mark(end);
    BooleanSupplier isOver = () -> buffer.acknowledged() >= end && buffer.runEnd.isSettled();
    if (!isOver.getAsBoolean()) {
      driver.await(isOver, Driver.nanos(wait));
    }
    if (driver.report.isOver() && !isOver.getAsBoolean()) {
      driver.report.throwIfOver();
    }
    return isOver.getAsBoolean();
  }

  @Override
  public @Nullable PeerReport peerReport() {
    return buffer.peerReport();
  }

  @Override
  public void restart(PeerReport report) {
    buffer.restart(report);
  }

  @Override
  public Rejections rejections() {
    return buffer.rejections();
  }

  @Override
  public void markReady() {
    buffer.markReady();
  }

  @Override
  public void disconnect(String causeAndRemedy) {
    buffer.disconnect(causeAndRemedy);
  }

  @Override
  public long bytes() {
    return buffer.valueBytes();
  }

  @Override
  public LinkStatus status() {
    return driver.report.status(
        Math.max(0, driver.report.connections() - 1),
        cursor.stalls(),
        buffer.bufferedBytes(),
        buffer.capacity());
  }

  @Override
  public void close() {
    driver.close();
  }

  private boolean offerWhenThereIsRoom(OutboundRecord record, Duration wait) {
    long deadline = driver.clock.nanoTime() + Driver.nanos(wait);
    long left = Driver.nanos(wait);
    do {
      bufferedWhenFull = buffer.bufferedBytes();
      if (buffer.tryOffer(record)) {
        return true;
      }
      driver.await(mayHaveRoom, left);
      driver.report.throwIfOver();
      left = deadline - driver.clock.nanoTime();
    } while (left > 0 && buffer.peerReport() == null && !Thread.currentThread().isInterrupted());
    return buffer.tryOffer(record);
  }

  private void check(OutboundRecord record, long payloadBytes) {
    long bytes = protocol == Protocol.RING ? payloadBytes : carriedBytes(record);
    PeerLimit peerLimit = buffer.peerLimit();
    if (bytes > peerLimit.bytes() || bytes > ownLimit.bytes()) {
      PeerLimit limit = peerLimit.bytes() < ownLimit.bytes() ? peerLimit : ownLimit;
      throw new RecordRefusedException(limit.refusal(bytes), bytes <= ownLimit.bytes());
    }
  }

  /** The bytes of a record that cross the link on {@code send} or {@code table}. */
  private long carriedBytes(OutboundRecord record) {
    if (protocol == Protocol.SEND) {
      if (record.valueLength() < 0) {
        throw new RecordRefusedException(
            "The send protocol cannot carry a tombstone. Filter it out, or use"
                + " rdma.protocol=ring.");
      }
      // The JDK's socket does not say whether an empty datagram was sent.
      if (isUdp && record.valueLength() == 0) {
        throw new RecordRefusedException("udp cannot carry an empty value. Filter it out.");
      }
      return record.valueLength();
    }
    byte[] key = record.key();
    if (key == null) {
      throw new RecordRefusedException(
          "A table cannot hold a record with no key. Give each record a key, or use"
              + " rdma.protocol=ring.");
    }
    return (long) key.length + Math.max(record.valueLength(), 0);
  }

  /** A run id is the time in milliseconds and 20 random bits, so a later run has a greater id. */
  private static long newRun() {
    return System.currentTimeMillis() << 20 | ThreadLocalRandom.current().nextInt(1 << 20);
  }

  record Sending(LinkSettings settings, SendCursor cursor, long run) implements Role {
    @Override
    public Direction direction() {
      return Direction.OUTBOUND;
    }

    @Override
    public Session openSession(Channel channel) {
      return switch (channel) {
        case Wire wire when settings.protocol() == Protocol.TABLE ->
            new TableSender(wire, cursor, run, settings);
        case Wire wire -> new RingSender(wire, cursor, run, settings);
        case OutboundMessageChannel peer -> new FrameSender(peer, cursor, settings);
        case InboundMessageChannel _ -> throw new IllegalArgumentException("It cannot send");
      };
    }

    @Override
    public int doWork() {
      cursor.followRestart();
      return 0;
    }
  }
}
