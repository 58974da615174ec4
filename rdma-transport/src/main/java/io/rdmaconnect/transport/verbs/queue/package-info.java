/**
 * Queue pairs, completion queues and registered memory. Objects belong to their link's thread,
 * unless their class says otherwise.
 */
package io.rdmaconnect.transport.verbs.queue;
