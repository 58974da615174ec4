package io.rdmaconnect.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmaconnect.lab.machine.Guest;
import io.rdmaconnect.lab.machine.TwoHosts;
import io.rdmaconnect.lab.machine.Wire;
import org.junit.jupiter.api.BeforeAll;

/** A test with two new guests of its own. They end with it, and so do their programs. */
@On(Link.VERBS)
abstract class OnTwoHosts extends LabTest {
  final TwoHosts hosts = own(TwoHosts.boot(lab.workspace()));
  final Guest standard = hosts.standard();
  final Guest jumbo = hosts.jumbo();
  final Wire wire = hosts.wire();

  @BeforeAll
  static void requireGuests() {
    assumeTrue(TwoHosts.isAvailable(), "It needs two guests. Give ./run --soft-roce.");
  }

  /** A stream from the standard host to the jumbo one, whose path MTU both can take. */
  WiredStream stream(WiredStream.Kind kind) {
    return stream(kind, standard, jumbo);
  }

  WiredStream stream(WiredStream.Kind kind, Guest from, Guest to) {
    return new WiredStream(lab, kind, from, to, file(kind + ".jsonl"));
  }
}
