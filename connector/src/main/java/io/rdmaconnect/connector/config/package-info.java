/**
 * Validates a connector's config against the declared keys, and splits it among tasks. Nothing here
 * opens a device or keeps state between calls.
 */
@NullMarked
package io.rdmaconnect.connector.config;

import org.jspecify.annotations.NullMarked;
