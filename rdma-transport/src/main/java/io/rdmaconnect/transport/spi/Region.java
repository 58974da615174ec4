package io.rdmaconnect.transport.spi;

import java.lang.foreign.MemorySegment;

/** Local memory that one peer may access, with the address and key that the peer must use. */
public record Region(MemorySegment memory, long address, int key) {}
