/** The {@code rdma-connect} command. Each subcommand has a package, and runs on the main thread. */
@NullMarked
package io.rdmaconnect.cli;

import org.jspecify.annotations.NullMarked;
