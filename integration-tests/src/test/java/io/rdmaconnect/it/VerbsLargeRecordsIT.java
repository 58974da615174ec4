package io.rdmaconnect.it;

import org.junit.jupiter.api.BeforeEach;

@On(Link.VERBS)
class VerbsLargeRecordsIT extends LargeRecords {
  @BeforeEach
  void theWorkerMayLockNoMoreThanTheLargestRecord() {
    Footprint.assertMemlockBinds(worker());
  }
}
