package io.rdmaconnect.it;

@On(Link.SHM)
class Kafka44IT extends WorkerContract {}
