/** Links over shared memory, set up through a Unix socket. All is on the link's thread. */
package io.rdmaconnect.transport.shm;
