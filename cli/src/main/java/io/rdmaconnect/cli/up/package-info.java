/**
 * {@code rdma-connect up}, which runs a stock broker and worker as child processes, from one
 * thread.
 */
@NullMarked
package io.rdmaconnect.cli.up;

import org.jspecify.annotations.NullMarked;
