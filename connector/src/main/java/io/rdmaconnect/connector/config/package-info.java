/**
 * The keys that both connectors share, their validation, and each task's share of the addresses.
 * Nothing here opens a device or keeps state between calls.
 */
@NullMarked
package io.rdmaconnect.connector.config;

import org.jspecify.annotations.NullMarked;
