/** {@code rdma-connect export}, with a writer for each kind of file. */
@NullMarked
package io.rdmaconnect.cli.export;

import org.jspecify.annotations.NullMarked;
