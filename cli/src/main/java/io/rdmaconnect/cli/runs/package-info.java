/** {@code rdma-connect runs}. */
@NullMarked
package io.rdmaconnect.cli.runs;

import org.jspecify.annotations.NullMarked;
