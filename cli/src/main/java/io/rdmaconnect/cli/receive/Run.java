package io.rdmaconnect.cli.receive;

/** One life of a ring sender, within which its positions count up. */
record Run(String stream, long id) {}
