/**
 * A client for Confluent's Schema Registry REST API. A client belongs to one thread, which its
 * calls block for a bounded time.
 */
@NullMarked
package io.rdmaconnect.connector.avro.registry;

import org.jspecify.annotations.NullMarked;
