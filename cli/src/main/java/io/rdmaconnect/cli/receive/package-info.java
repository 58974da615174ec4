/** {@code rdma-connect receive}. One thread polls the link, writes lines and acknowledges them. */
@NullMarked
package io.rdmaconnect.cli.receive;

import org.jspecify.annotations.NullMarked;
