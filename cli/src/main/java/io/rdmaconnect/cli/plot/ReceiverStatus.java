package io.rdmaconnect.cli.plot;

/**
 * A receiver's counts at one moment.
 *
 * @param notice what the link waits for, or the last trouble with a record; may be empty
 */
public record ReceiverStatus(
    int peers, long records, long gaps, long missing, long rejected, String message) {}
