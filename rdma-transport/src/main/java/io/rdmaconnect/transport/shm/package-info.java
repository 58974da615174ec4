/**
 * Links over shared memory, set up through a Unix socket. Every object belongs to its link's
 * thread.
 */
package io.rdmaconnect.transport.shm;
