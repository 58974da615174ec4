package io.rdmaconnect.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Opens real links for a test, and closes them after it. */
public abstract class LinkFixture {
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  /** The transport's key and value, and any other that every link of the test has. */
  protected abstract String[] commonKeys();

  @AfterEach
  void closeLinks() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  public static LinkSettings settings(Direction direction, String... keys) {
    Map<String, String> config = new HashMap<>();
    for (String key : keys) {
      config.put(key.substring(0, key.indexOf('=')), key.substring(key.indexOf('=') + 1));
    }
    return LinkSettings.parse(config, direction, Protocol.RING);
  }

  protected Inbound inbound(String... keys) {
    Inbound inbound = Inbound.open("in", settings(Direction.INBOUND, withCommon(keys)));
    opened.push(inbound);
    return inbound;
  }

  protected Inbound listening(String address, String... keys) {
    Inbound inbound = inbound(with(keys, "rdma.listen=" + address));
    eventually(() -> inbound.status().listening());
    return inbound;
  }

  protected Outbound outbound(Outbound.Reconnect reconnect, String... keys) {
    Outbound outbound =
        Outbound.open("out", settings(Direction.OUTBOUND, withCommon(keys)), reconnect);
    opened.push(outbound);
    return outbound;
  }

  protected Outbound dialling(String address, String... keys) {
    return outbound(Outbound.Reconnect.RESEND, with(keys, "rdma.connect=" + address));
  }

  protected static void offer(Outbound outbound, OutboundRecord record) {
    assertThat(outbound.offer(record, Collector.PATIENCE)).as("%s", outbound.status()).isTrue();
  }

  /** Offers from another thread, as the test's own must poll meanwhile. */
  protected static CompletableFuture<Void> offerAll(
      Outbound outbound, int count, IntFunction<OutboundRecord> records) {
    return CompletableFuture.runAsync(
        () -> {
          for (int i = 0; i < count; i++) {
            if (!outbound.offer(records.apply(i), Collector.PATIENCE)) {
              throw new AssertionError("No room for record " + i + ": " + outbound.status());
            }
          }
        },
        task -> Thread.ofPlatform().daemon().start(task));
  }

  protected static OutboundRecord numbered(int number) {
    return numbered(number, 104);
  }

  protected static OutboundRecord numbered(int number, int bytes) {
    return new OutboundRecord().value(ByteBuffer.allocate(bytes).putInt(number).array());
  }

  protected static int numberOf(Collector.Got record) {
    return ByteBuffer.wrap(record.value()).getInt();
  }

  protected static int[] numbersOf(Collector collector) {
    return collector.records.stream().mapToInt(LinkFixture::numberOf).toArray();
  }

  protected static void eventually(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Collector.PATIENCE)
        .until(condition);
  }

  protected static long openDescriptors() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.count();
    }
  }

  protected static long linkThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("rdma-link-"))
        .count();
  }

  protected String[] withCommon(String... keys) {
    return with(commonKeys(), keys);
  }

  public static String[] with(String[] first, String... then) {
    return Stream.concat(Stream.of(first), Stream.of(then)).toArray(String[]::new);
  }
}
