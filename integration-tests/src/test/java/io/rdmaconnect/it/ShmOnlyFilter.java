package io.rdmaconnect.it;

import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Leaves out the tests on verbs when {@code ./run} is given {@code --shm}. JUnit loads it. */
public final class ShmOnlyFilter implements PostDiscoveryFilter {
  private static final boolean SHM_ONLY = System.getenv("RDMA_LAB_SHM_ONLY") != null;

  @Override
  public FilterResult apply(TestDescriptor test) {
    return SHM_ONLY && isOnVerbs(test)
        ? FilterResult.excluded("It needs an RDMA device.")
        : FilterResult.included(null);
  }

  private static boolean isOnVerbs(TestDescriptor test) {
    return test.getSource().orElse(null) instanceof MethodSource method
        && LabTest.class.isAssignableFrom(method.getJavaClass())
        && Link.of(method.getJavaClass()) == Link.VERBS;
  }
}
