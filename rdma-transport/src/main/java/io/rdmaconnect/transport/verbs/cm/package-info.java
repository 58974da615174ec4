/**
 * Connection management with rdma_cm, without blocking. Objects belong to their link's thread,
 * unless their class says otherwise.
 */
package io.rdmaconnect.transport.verbs.cm;
