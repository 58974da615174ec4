/**
 * A client for Confluent's Schema Registry REST API. A client belongs to one thread, which its
 * calls block for a bounded time.
 */
@NullMarked
package io.rdmaconnect.formats.registry;

import org.jspecify.annotations.NullMarked;
