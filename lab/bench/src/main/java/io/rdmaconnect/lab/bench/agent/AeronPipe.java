package io.rdmaconnect.lab.bench.agent;

import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.ExclusivePublication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.BusySpinIdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Aeron IPC, with an exclusive publication. One of the two ends also runs the media driver. */
final class AeronPipe implements Pipe, FragmentHandler {
  private static final int POLL_LIMIT = 256;

  /** The conductors get a turn after this many polls and messages. */
  private static final int DUTY_INTERVAL = 2048;

  private final Check check;
  private final UnsafeBuffer message = new UnsafeBuffer();
  private final @Nullable MediaDriver driver;
  private final @Nullable AgentInvoker driverInvoker;
  private final Aeron aeron;
  private final ExclusivePublication publication;
  private final Subscription subscription;
  private int sinceDuty;
  private long offered;

  AeronPipe(Terms terms, Check check) {
    this.check = check;
    String directory = terms.text("directory");
    boolean hostsDriver = terms.has("driver");
    driver = hostsDriver ? launch(directory, (int) terms.number("term")) : null;
    driverInvoker = driver == null ? null : driver.sharedAgentInvoker();
    aeron =
        Aeron.connect(
            new Aeron.Context()
                .aeronDirectoryName(directory)
                .preTouchMappedMemory(true)
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driverInvoker));
    publication = aeron.addExclusivePublication(CommonContext.IPC_CHANNEL, hostsDriver ? 1 : 2);
    subscription = aeron.addSubscription(CommonContext.IPC_CHANNEL, hostsDriver ? 2 : 1);
  }

  /** With no core to spare, a driver thread would hold up the two ends that spin. */
  private static MediaDriver launch(String directory, int termBytes) {
    boolean spareCore = Runtime.getRuntime().availableProcessors() > 2;
    return MediaDriver.launch(
        new MediaDriver.Context()
            .aeronDirectoryName(directory)
            .dirDeleteOnStart(true)
            .dirDeleteOnShutdown(true)
            .termBufferSparseFile(false)
            .ipcTermBufferLength(termBytes)
            .sharedIdleStrategy(new BusySpinIdleStrategy())
            .threadingMode(spareCore ? ThreadingMode.SHARED : ThreadingMode.INVOKER));
  }

  @Override
  public boolean connect() {
    doDuty();
    return publication.isConnected();
  }

  @Override
  public boolean offer(byte[] sample) {
    if (message.capacity() == 0) {
      message.wrap(sample);
    }
    if (publication.offer(message, 0, sample.length) < 0) {
      doDuty();
      return false;
    }
    offered++;
    return true;
  }

  @Override
  public void flush() {
    countTowardsDuty(1);
  }

  @Override
  public long confirmed() {
    return offered;
  }

  @Override
  public int poll() {
    int fragments = subscription.poll(this, POLL_LIMIT);
    countTowardsDuty(fragments + 1);
    return fragments;
  }

  @Override
  public void onFragment(DirectBuffer buffer, int offset, int length, Header header) {
    check.take(buffer.getLong(offset), buffer.getLong(offset + length - Long.BYTES), length);
  }

  private void countTowardsDuty(int steps) {
    sinceDuty += steps;
    if (sinceDuty >= DUTY_INTERVAL) {
      doDuty();
    }
  }

  private void doDuty() {
    sinceDuty = 0;
    if (driverInvoker != null) {
      driverInvoker.invoke();
    }
    aeron.conductorAgentInvoker().invoke();
  }

  @Override
  public void close() {
    CloseHelper.closeAll(aeron, driver);
  }
}
