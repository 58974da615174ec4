/** {@code rdma-connect send}. One thread makes or reads records and offers them to the link. */
@NullMarked
package io.rdmaconnect.cli.send;

import org.jspecify.annotations.NullMarked;
