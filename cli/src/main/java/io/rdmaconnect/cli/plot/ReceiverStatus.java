package io.rdmaconnect.cli.plot;

/** A receiver's counts, with what its link waits for or else the latest warning, if any. */
public record ReceiverStatus(
    int peers, long records, long gaps, long missing, long rejected, String message) {}
