package io.rdmaconnect.lab.bench.agent;

import java.util.concurrent.locks.LockSupport;

/** What carries samples, so that the product and its peers run under the same loops. */
interface Pipe extends AutoCloseable {
  /** The pipe that the job names. It hands what it receives to the check. */
  static Pipe open(Job job, Check check) {
    return switch (job.terms.text("pipe")) {
      case "link" -> new LinkPipe(job.terms, check);
      case "aeron" -> new AeronPipe(job.terms, check);
      case "producer" -> new ProducerPipe(job.terms);
      default -> throw new IllegalArgumentException("There is no such pipe: " + job.terms);
    };
  }

  /** Takes a step towards the peer, and says whether samples can be sent. */
  boolean connect();

  /** Takes the sample, unless there is no room for it. */
  boolean offer(byte[] sample);

  /** Sends what was offered, if that needs the caller's thread. */
  void flush();

  /** How many samples the pipe has no more need to keep. */
  long confirmed();

  /** Waits a little, or until this many are confirmed. */
  default void awaitConfirmed(long count) {
    flush();
    LockSupport.parkNanos(200_000);
  }

  /** Ends a named run, once all is confirmed. */
  default void finish() {}

  /** Receives what has come, and returns how much. */
  int poll();

  @Override
  void close();
}
