/** {@code rdma-connect convert}, on one thread. */
@NullMarked
package io.rdmaconnect.cli.convert;

import org.jspecify.annotations.NullMarked;
