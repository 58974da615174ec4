package io.rdmaconnect.cli.receive;

/** One life of one ring sender. Its positions count up until it restarts with a new id. */
record Run(String stream, long id) {}
