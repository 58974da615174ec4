package io.rdmaconnect.transport.buffer;

/**
 * How each side of a buffer tells the other of a change. Both are cheap when the other is awake.
 *
 * @param link wakes the link's thread
 * @param user wakes the thread that polls or offers
 * @param oneThread whether those two are the same thread
 */
public record Wakers(Runnable link, Runnable user, boolean oneThread) {}
