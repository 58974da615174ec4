package io.rdmaconnect.lab.bench.agent;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Runs the jobs of one director, each of which comes on a TCP connection of its own. */
public final class Agent {
  private Agent() {}

  /** Takes the address and port to listen on, and the director's address. */
  public static void main(String[] arguments) throws IOException {
    serve(
        new InetSocketAddress(InetAddress.ofLiteral(arguments[0]), Integer.parseInt(arguments[1])),
        InetAddress.ofLiteral(arguments[2]));
  }

  /** Serves until the process is ended. */
  public static void serve(InetSocketAddress address, InetAddress director) throws IOException {
    try (var listener = new ServerSocket(address.getPort(), 50, address.getAddress())) {
      System.err.println("Waiting on " + address + " for jobs from " + director);
      while (true) {
        Socket socket = listener.accept();
        if (socket.getInetAddress().equals(director)) {
          Thread.ofPlatform().name("job").start(() -> answer(socket));
        } else {
          System.err.println("Refused " + socket.getInetAddress() + ", which is not the director.");
          socket.close();
        }
      }
    }
  }

  private static void answer(Socket socket) {
    try (socket) {
      var job = new Job(Terms.readFrom(socket), socket);
      Thread.ofPlatform().name("job-watch").start(() -> stopAtEndOfInput(socket, job));
      Terms result;
      try {
        result = run(job);
      } catch (RuntimeException e) {
        result = Terms.NONE.with("failure", e);
      }
      System.err.println(job.terms.values() + " gave " + result.without("latencies").values());
      result.writeTo(socket);
    } catch (IOException e) {
      System.err.println("The director has gone: " + e);
    }
  }

  private static void stopAtEndOfInput(Socket socket, Job job) {
    try {
      var _ = socket.getInputStream().read();
    } catch (IOException jobIsOver) {
      // Closing the socket ends the read in this way.
    }
    job.stop();
  }

  private static Terms run(Job job) {
    return switch (Work.valueOf(job.terms.text("work"))) {
      case SEND -> Streaming.send(job);
      case SEND_PACED -> Streaming.sendPaced(job);
      case RECEIVE -> Streaming.receive(job);
      case PING -> RoundTrips.ping(job);
      case ECHO -> RoundTrips.echo(job);
      case WRITE -> WriteLoop.write(job);
      case BE_WRITTEN -> WriteLoop.beWritten(job);
      case CONSUME -> CountingConsumer.consume(job);
      case FRAME_COST -> FrameCost.measure(job);
      case PERFTEST -> Perftest.run(job);
    };
  }
}
