/**
 * The RDMA transport. It makes connections from rdma_cm ids and queues, and offers them to the
 * protocols. Every object belongs to its link's thread.
 */
package io.rdmaconnect.transport.verbs;
