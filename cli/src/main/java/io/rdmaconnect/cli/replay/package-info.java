/** {@code rdma-connect replay}. One thread reads ahead from Kafka and keeps the pace. */
@NullMarked
package io.rdmaconnect.cli.replay;

import org.jspecify.annotations.NullMarked;
