/**
 * The packaged product on a real broker, worker and RDMA device, for the demo, the tests and the
 * benchmarks. Start from {@link io.rdmaconnect.lab.Lab}, which any thread may use.
 */
@NullMarked
package io.rdmaconnect.lab;

import org.jspecify.annotations.NullMarked;
