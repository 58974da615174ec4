/** {@code rdma-connect doctor}: checks of the host, a config and a peer, run one after another. */
@NullMarked
package io.rdmaconnect.cli.doctor;

import org.jspecify.annotations.NullMarked;
