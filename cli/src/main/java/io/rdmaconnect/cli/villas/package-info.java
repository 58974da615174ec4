/** {@code rdma-connect import-villas}, on one thread. It reads files and opens no link. */
@NullMarked
package io.rdmaconnect.cli.villas;

import org.jspecify.annotations.NullMarked;
