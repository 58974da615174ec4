package io.rdmaconnect.it;

import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/**
 * Runs the transport's own tests that are tagged {@code verbs}, where the device is. They go first,
 * as they remove that device. {@code -Dverbs.tests=REGEX} chooses among their classes.
 */
@On(Link.VERBS)
@Order(1)
class TransportVerbsIT extends LabTest {
  @Test
  void passOnTheDevice() {
    TransportTests.assertPass(this, machine(), "verbs", System.getProperty("verbs.tests", ".*"));
  }
}
