/**
 * Links over shared memory, set up through a Unix socket. Every object belongs to its link's
 * thread.
 */
@NullMarked
package io.rdmaconnect.transport.shm;

import org.jspecify.annotations.NullMarked;
