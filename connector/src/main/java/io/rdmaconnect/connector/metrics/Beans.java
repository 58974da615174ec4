package io.rdmaconnect.connector.metrics;

import javax.management.MXBean;

/** The attributes of each MBean. {@code docs/monitoring.md} says what they mean. */
public final class Beans {
  private Beans() {}

  /** A task's link. */
  public interface Link {
    String getLinkState();

    String getLinkDetail();

    boolean isListening();

    int getPeers();

    long getReconnects();

    long getFaults();

    long getCreditStalls();

    double getBufferFill();
  }

  /** What went through a task or a stream, in either direction. */
  public interface Flow {
    long getBytes();

    long getRejected();

    long getSkipped();

    long getUnacknowledged();

    double getLatencySecondsSum();

    long getLatencyCount();

    double getLatencySecondsMax();
  }

  /** In messages, {@code Received = Delivered + Dropped + Rejected + InFlight}. */
  public interface Intake extends Flow {
    long getReceived();

    long getDelivered();

    long getDropped();

    long getInFlight();

    long getSamples();

    long getGaps();

    long getMissingSamples();

    long getRepeats();

    long getRestarts();
  }

  /** {@code type=source-task}: the sums over all its streams, also those that it has forgotten. */
  @MXBean
  public interface SourceTask extends Link, Intake {}

  /** {@code type=source-stream}. */
  @MXBean
  public interface SourceStream extends Intake {
    int getPeers();

    long getReconnects();
  }

  /** {@code type=sink-task}. */
  @MXBean
  public interface SinkTask extends Link, Flow {
    long getRecords();

    long getSent();

    long getAcknowledged();

    int getBacklog();
  }
}
