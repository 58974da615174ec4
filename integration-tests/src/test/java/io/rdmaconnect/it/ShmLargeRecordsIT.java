package io.rdmaconnect.it;

@On(Link.SHM)
class ShmLargeRecordsIT extends LargeRecords {}
