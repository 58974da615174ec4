package io.rdmaconnect.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class AcknowledgementsTest {
  @Property(seed = "5", tries = 50)
  void acknowledgesExactlyTheConfirmedPrefix(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    AtomicLong told = new AtomicLong();
    Acknowledgements acknowledgements = new Acknowledgements(0, told::set);
    List<Long> open = new ArrayList<>();
    BitSet confirmed = new BitSet();
    int added = 0;
    while (added < 1000 || !open.isEmpty()) {
      if (added < 1000 && (open.isEmpty() || random.nextInt(5) < 3)) {
        open.add(acknowledgements.add(++added));
      } else {
        long ticket = open.remove(random.nextInt(open.size()));
        acknowledgements.confirm(ticket);
        confirmed.set((int) ticket);
      }

      assertThat(told.get()).isEqualTo(confirmed.nextClearBit(0));
    }
    assertThat(acknowledgements.pending()).isZero();
  }
}
