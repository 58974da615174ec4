package io.rdmaconnect.transport;

/**
 * A link at one moment. Counts start when the link is opened.
 *
 * @param detail what the link waits for, or the last fault with its cause and remedy
 * @param listening whether every address that the link listens on is bound; false if it has none
 * @param peers peers connected now
 * @param connections peers that have connected
 * @param reconnects connections of a stream that had connected before
 * @param faults failed dials and binds, refused peers and broken connections
 * @param creditStalls times that records had to wait: for credit when sending, for buffer space
 *     when receiving
 */
public record LinkStatus(
    LinkState state,
    String detail,
    boolean listening,
    int peers,
    long connections,
    long reconnects,
    long faults,
    long creditStalls,
    long bufferedBytes,
    long bufferCapacityBytes) {}
