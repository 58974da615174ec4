package io.rdmaconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.StopRequest;
import io.rdmaconnect.cli.console.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One command, running on a thread of its own with streams in memory. */
final class Invocation implements AutoCloseable {
  static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final StopRequest stop = new StopRequest();
  private final CompletableFuture<Integer> status;

  private Invocation(byte[] input, Terminal terminal, String[] args) {
    var console =
        new Console(
            Channels.newChannel(new ByteArrayInputStream(input)),
            out,
            new PrintStream(err, true, UTF_8),
            terminal,
            stop);
    status =
        CompletableFuture.supplyAsync(
            () -> Commands.run(console, args), Thread.ofPlatform().daemon()::start);
  }

  /** Splits {@code words} at spaces, and puts the next of {@code values} in place of each ?. */
  static String[] arguments(String words, Object... values) {
    var next = Arrays.asList(values).iterator();
    return Stream.of(words.split(" "))
        .filter(word -> !word.isEmpty())
        .map(word -> word.equals("?") ? next.next().toString() : word)
        .toArray(String[]::new);
  }

  static Invocation start(String words, Object... values) {
    return withInput(new byte[0], words, values);
  }

  static Invocation withInput(String input, String words, Object... values) {
    return withInput(input.getBytes(UTF_8), words, values);
  }

  static Invocation withInput(byte[] input, String words, Object... values) {
    return new Invocation(input, Optional::empty, arguments(words, values));
  }

  static Invocation on(Terminal terminal, String words, Object... values) {
    return new Invocation(new byte[0], terminal, arguments(words, values));
  }

  Invocation exits(int expected) {
    assertThat(status())
        .as("the status, after: %s%s", err(), out().length() < 2000 ? out() : "")
        .isEqualTo(expected);
    return this;
  }

  Invocation listening() {
    await().atMost(TIMEOUT).untilAsserted(() -> assertThat(err()).contains("Listening on "));
    return this;
  }

  Invocation stop() {
    stop.request();
    return this;
  }

  byte[] outBytes() {
    return out.toByteArray();
  }

  String out() {
    return out.toString(UTF_8);
  }

  List<String> lines() {
    return out().lines().toList();
  }

  String err() {
    return err.toString(UTF_8);
  }

  @Override
  public void close() {
    stop().status();
  }

  private int status() {
    return status.orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
  }
}
