/**
 * Runs programs on the host or in the Soft-RoCE guest, in the same way. Any thread may start,
 * signal or await one. None outlives this JVM, even if it is killed.
 */
@NullMarked
package io.rdmaconnect.lab.machine;

import org.jspecify.annotations.NullMarked;
