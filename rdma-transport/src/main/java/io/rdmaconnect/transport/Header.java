package io.rdmaconnect.transport;

import org.jspecify.annotations.Nullable;

/** A record's header. The array is shared, not copied. */
@SuppressWarnings("ArrayRecordComponent")
public record Header(String name, byte @Nullable [] value) {}
