/** A Schema Registry client. It belongs to one thread, which it blocks for a bounded time. */
@NullMarked
package io.rdmaconnect.connector.avro.registry;

import org.jspecify.annotations.NullMarked;
