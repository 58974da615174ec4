/** {@code rdma-connect watch}. */
@NullMarked
package io.rdmaconnect.cli.watch;

import org.jspecify.annotations.NullMarked;
