package io.rdmaconnect.cli.plot;

/**
 * A receiver's counts at one moment.
 *
 * @param message what the link is waiting for, or the latest warning; may be empty
 */
public record ReceiverStatus(
    int peers, long records, long gaps, long missing, long rejected, String message) {}
