package io.rdmaconnect.transport.protocol.ring;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.spi.Wire;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** Fetches the fragments of large records, one at a time, and puts them together. */
final class FragmentReader {
  private enum Step {
    AWAIT_ENTRY,
    RESERVE,
    READ,
    AWAIT_READ,
    DELIVER
  }

  private final Wire wire;
  private final ReceiveBuffer buffer;
  private final RecordChecker checker;
  private final long timeoutNanos;
  private final byte[] entry = new byte[Fragment.ENTRY_BYTES];
  private Step step = Step.AWAIT_ENTRY;

  /** Null while a record is being dropped. */
  private byte @Nullable [] record;

  private int recordBytes;
  private int filled;
  private long position;
  private long done;
  private boolean holdsBuffers;
  private long lastProgressNanos;

  FragmentReader(Wire wire, ReceiveBuffer buffer, RecordChecker checker, LinkSettings settings) {
    this.wire = wire;
    this.buffer = buffer;
    this.checker = checker;
    this.timeoutNanos = settings.timeouts().peer().toNanos();
  }

  /** Whether the ring's next entry must be a fragment. */
  boolean expectsFragment() {
    return step != Step.AWAIT_ENTRY || filled > 0;
  }

  /** How many fragments have been fetched, so that the sender may reuse their memory. */
  long done() {
    return done;
  }

  /** Works on the fragment offered at this place, and returns true once it is done. */
  boolean fetch(Stream stream, RingMemory ring, long at, long nowNanos) {
    if (step == Step.AWAIT_ENTRY) {
      ring.get(at, entry, 0, Fragment.ENTRY_BYTES);
      checkEntry();
      step = filled == 0 ? Step.RESERVE : Step.READ;
    }
    if (step == Step.RESERVE && reserve()) {
      lastProgressNanos = nowNanos;
      step = Step.READ;
    }
    if (step == Step.READ && (record == null || startRead())) {
      step = Step.AWAIT_READ;
    }
    if (step == Step.AWAIT_READ && takeFragment()) {
      lastProgressNanos = nowNanos;
      step = filled == recordBytes ? Step.DELIVER : Step.AWAIT_ENTRY;
    }
    if (step == Step.DELIVER && deliver(stream)) {
      filled = 0;
      step = Step.AWAIT_ENTRY;
    }
    return step == Step.AWAIT_ENTRY;
  }

  void checkTimers(long nowNanos) {
    long idle = nowNanos - lastProgressNanos;
    if (record != null && step != Step.DELIVER && idle > timeoutNanos) {
      // It holds heap that other peers' large records wait for.
      throw LinkException.passing(
          "The peer stopped within a large record for longer than rdma.peer.timeout.ms. Check the"
              + " peer, or raise the timeout.");
    }
    if (holdsBuffers && record == null && idle > Fragment.KEEP_BUFFERS_NANOS) {
      holdsBuffers = false;
      wire.releaseLargeBuffers();
    }
  }

  void abandon() {
    if (record != null) {
      buffer.cancelLarge(record.length);
      record = null;
    }
  }

  private void checkEntry() {
    if (filled == 0) {
      recordBytes = Bytes.getInt(entry, Fragment.RECORD_BYTES);
      position = RecordLayout.position(entry, 0);
      checker.checkAnnounced(position, recordBytes);
    }
    if (RecordLayout.length(entry, 0) != Fragment.ENTRY_BYTES
        || entry[RecordLayout.KIND] != Fragment.KIND
        || RecordLayout.position(entry, 0) != position
        || Bytes.getInt(entry, Fragment.RECORD_BYTES) != recordBytes
        || Bytes.getInt(entry, Fragment.OFFSET) != filled
        || fragmentBytes() <= 0
        || fragmentBytes() > Math.min(Wire.FRAGMENT_BYTES, recordBytes - filled)) {
      throw Wire.violation("a fragment that does not fit its large record");
    }
  }

  private boolean reserve() {
    if (!buffer.reserveLarge(recordBytes)) {
      return buffer.dropsWhenFull() && !buffer.isAssembling();
    }
    try {
      record = new byte[recordBytes];
      return true;
    } catch (OutOfMemoryError e) {
      buffer.cancelLarge(recordBytes);
      throw LinkException.passing(
          "The heap has no room for a record of "
              + recordBytes
              + " bytes. Raise -Xmx, or lower rdma.max.record.bytes.");
    }
  }

  private boolean startRead() {
    holdsBuffers = true;
    return wire.startRead(
        Bytes.getLong(entry, Fragment.ADDRESS), Bytes.getInt(entry, Fragment.KEY), fragmentBytes());
  }

  private boolean takeFragment() {
    if (record != null) {
      MemorySegment fragment = wire.readResult();
      if (fragment == null) {
        return false;
      }
      MemorySegment.copy(fragment, ValueLayout.JAVA_BYTE, 0, record, filled, fragmentBytes());
    }
    filled += fragmentBytes();
    done++;
    return true;
  }

  private boolean deliver(Stream stream) {
    if (record != null) {
      if (RecordLayout.length(record, 0) != recordBytes
          || RecordLayout.position(record, 0) != position) {
        throw Wire.violation("a large record that is not the one it announced");
      }
      checker.check(record, 0);
      if (buffer.addLarge(stream, record)) {
        record = null;
        checker.taken(position, 1);
        return true;
      }
      if (!buffer.dropsWhenFull()) {
        return false;
      }
      abandon();
    }
    buffer.drop(stream, 1, recordBytes - RecordLayout.HEADER_BYTES, position + 1);
    checker.taken(position, 1);
    return true;
  }

  private int fragmentBytes() {
    return Bytes.getInt(entry, Fragment.FRAGMENT_BYTES);
  }
}
