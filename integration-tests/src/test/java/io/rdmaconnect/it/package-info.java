/**
 * The packaged zips on a real broker, worker and RDMA device. A test extends {@link
 * io.rdmaconnect.it.LabTest}. One class on each {@link io.rdmaconnect.it.Link} runs at a time.
 */
@NullMarked
package io.rdmaconnect.it;

import org.jspecify.annotations.NullMarked;
