package io.rdmaconnect.cli.receive;

/** What became of everything that a receiver was sent. */
final class ReceiveMetrics {
  /** Lines written, or that would have been without {@code --quiet}. */
  long lines;

  long gaps;
  long missing;
  long repeats;
  long restarts;
  long rejected;
  long dropped;

  /** Lines left out because the output file has them. */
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
