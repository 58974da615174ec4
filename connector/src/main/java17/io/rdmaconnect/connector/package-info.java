/**
 * What a worker's plugin scan loads. It is built for Java 17, so that an older worker still lists
 * the plugin and can say that it needs Java 25; the work is done by classes that {@link
 * io.rdmaconnect.connector.worker.Java25} loads on first use. The worker calls a connector from one
 * thread at a time.
 */
@NullMarked
package io.rdmaconnect.connector;

import org.jspecify.annotations.NullMarked;
