/**
 * A stock broker and stock Connect workers, each in a process of its own, and clients for them. One
 * thread at a time starts or stops a process; any thread may use the clients.
 */
@NullMarked
package io.rdmaconnect.lab.kafka;

import org.jspecify.annotations.NullMarked;
