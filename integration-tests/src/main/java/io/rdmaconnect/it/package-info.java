/**
 * The packaged zips on a real broker, worker and RDMA device. A test extends {@code LabTest}. One
 * class on each {@code Link} runs at a time.
 */
@NullMarked
package io.rdmaconnect.it;

import org.jspecify.annotations.NullMarked;
