package io.rdmaconnect.lab.bench.agent;

import io.rdmaconnect.lab.machine.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/**
 * An agent as its director sees it.
 *
 * @param from the director's own address, which is the only one that the agent serves
 */
public record RemoteAgent(InetSocketAddress address, InetAddress from) {
  private static final int PATIENCE_MILLIS = (int) Wait.PATIENCE.toMillis();

  /** Starts a job, and returns once its other end may start. */
  public Running start(Work work, Terms terms) {
    var running = new Running(new Socket());
    try {
      running.socket.bind(new InetSocketAddress(from, 0));
      running.socket.connect(address, PATIENCE_MILLIS);
      running.socket.setSoTimeout(PATIENCE_MILLIS);
      terms.with("work", work).writeTo(running.socket);
    } catch (IOException e) {
      running.close();
      throw new UncheckedIOException(
          "Cannot reach the agent at " + address + ". On another host, start ./run bench --serve.",
          e);
    }
    var _ = running.result();
    return running;
  }

  public Terms run(Work work, Terms terms) {
    try (Running running = start(work, terms)) {
      return running.result();
    }
  }

  /** A job under way. Closing it stops it. */
  public static final class Running implements AutoCloseable {
    private final Socket socket;

    private Running(Socket socket) {
      this.socket = socket;
    }

    /** Waits for the job to end by itself. */
    public Terms result() {
      Terms result;
      try {
        result = Terms.readFrom(socket);
      } catch (IOException e) {
        close();
        throw new UncheckedIOException("The agent gave no answer. See its log.", e);
      }
      if (result.has("failure")) {
        close();
        throw new IllegalStateException(result.text("failure"));
      }
      return result;
    }

    public Terms stop() {
      try {
        socket.shutdownOutput();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return result();
    }

    @Override
    public void close() {
      try {
        socket.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
