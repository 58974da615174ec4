package io.rdmaconnect.cli.receive;

/** The counts in the summary that {@code receive} prints. */
final class ReceiveMetrics {
  /** Lines written, or that would have been without {@code --quiet}. */
  long lines;

  long gaps;
  long missing;
  long repeats;
  long restarts;
  long rejected;
  long dropped;

  /** Lines that were skipped because the output already had them. */
  long alreadyWritten;

  String faults() {
    return gaps
        + " gaps ("
        + missing
        + " missing), "
        + repeats
        + " repeats, "
        + restarts
        + " restarts, "
        + rejected
        + " rejected, "
        + dropped
        + " dropped"
        + (alreadyWritten > 0 ? ", " + alreadyWritten + " already written" : "");
  }
}
