/**
 * The bounded buffers between a link's thread and its user's thread. Each method says which of the
 * two may call it.
 */
package io.rdmaconnect.transport.buffer;
