/** Bounded buffers between a link's thread and its user's. Each method names its thread. */
package io.rdmaconnect.transport.buffer;
