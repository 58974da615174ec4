package io.rdmaconnect.transport.wire;

import java.lang.foreign.MemorySegment;

/** Local memory that one peer may reach, with the address and key under which it does. */
public record Window(MemorySegment memory, long address, int key) {}
