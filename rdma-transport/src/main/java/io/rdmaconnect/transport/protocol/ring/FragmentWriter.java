package io.rdmaconnect.transport.protocol.ring;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.spi.Region;
import io.rdmaconnect.transport.spi.Wire;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Offers a large record in fragments, so that it may be larger than the memlock limit. */
final class FragmentWriter {
  private final Wire wire;
  private final byte[] entry = new byte[Fragment.ENTRY_BYTES];
  private long offered;
  private long done;
  private int offsetInRecord;
  private boolean holdsBuffers;
  private long lastOfferNanos;

  FragmentWriter(Wire wire) {
    this.wire = wire;
  }

  boolean hasFreeBuffer() {
    return offered - done < Wire.READ_REGION_FRAGMENTS;
  }

  boolean isWithinRecord() {
    return offsetInRecord > 0;
  }

  /** Copies the record's next fragment for the peer to read, and returns its ring entry. */
  byte[] offer(byte[] array, int record, long nowNanos) {
    int recordBytes = RecordLayout.length(array, record);
    int fragmentBytes = Math.min(recordBytes - offsetInRecord, Wire.FRAGMENT_BYTES);
    long slot = offered++ % Wire.READ_REGION_FRAGMENTS * Wire.FRAGMENT_BYTES;
    Region region = wire.readRegion();
    holdsBuffers = true;
    lastOfferNanos = nowNanos;
    MemorySegment.copy(
        array,
        record + offsetInRecord,
        region.memory(),
        ValueLayout.JAVA_BYTE,
        slot,
        fragmentBytes);

    Bytes.putInt(entry, RecordLayout.LENGTH, Fragment.ENTRY_BYTES);
    entry[RecordLayout.KIND] = Fragment.KIND;
    Bytes.putLong(entry, RecordLayout.POSITION, RecordLayout.position(array, record));
    Bytes.putInt(entry, Fragment.RECORD_BYTES, recordBytes);
    Bytes.putInt(entry, Fragment.OFFSET, offsetInRecord);
    Bytes.putInt(entry, Fragment.FRAGMENT_BYTES, fragmentBytes);
    Bytes.putInt(entry, Fragment.KEY, region.key());
    Bytes.putLong(entry, Fragment.ADDRESS, region.address() + slot);
    offsetInRecord = (offsetInRecord + fragmentBytes) % recordBytes;
    return entry;
  }

  void onDone(long fragments) {
    if (fragments < done || fragments > offered) {
      throw Wire.violation("a DONE for a fragment that was not on offer");
    }
    done = fragments;
  }

  void releaseIfIdle(long nowNanos) {
    if (holdsBuffers
        && done == offered
        && nowNanos - lastOfferNanos > Fragment.KEEP_BUFFERS_NANOS) {
      holdsBuffers = false;
      wire.releaseLargeBuffers();
    }
  }
}
