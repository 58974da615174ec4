/** {@code rdma-connect status}, which asks the workers' REST API. */
@NullMarked
package io.rdmaconnect.cli.status;

import org.jspecify.annotations.NullMarked;
