package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The user's side of a {@link ReceiveBuffer}. A handler that throws gets no event twice. */
public final class ReceiveCursor {
  private final ReceiveBuffer buffer;
  private final ByteQueue queue;
  private final byte[] array;
  private final RecordView view = new RecordView();
  private final List<@Nullable Stream> streamsById = new ArrayList<>();
  private long next;

  /** How far into the entry at {@code next} its records have been handed over, or 0. */
  private int withinBatch;

  public ReceiveCursor(ReceiveBuffer buffer) {
    this.buffer = buffer;
    this.queue = buffer.queue;
    this.array = queue.array;
  }

  public boolean hasEvents() {
    return next < queue.published();
  }

  /** Hands over up to {@code limit} events, and returns how many. */
  public int read(InboundHandler handler, int limit) {
    long published = queue.published();
    long before = next;
    int events = 0;
    try {
      while (events < limit && next < published && (events == 0 || !handler.isFull())) {
        next = queue.entryAt(next);
        int at = queue.index(next);
        int type = Bytes.getUnsignedShort(array, at + Entry.TYPE);
        if (type == Entry.RECORDS) {
          events += readBatch(handler, at, limit - events);
        } else {
          next += Bytes.getInt(array, at + Entry.LENGTH);
          events++;
          readEvent(handler, type, at);
        }
      }
    } finally {
      if (next != before) {
        queue.release(next);
        buffer.released(0);
      }
    }
    return events;
  }

  private int readBatch(InboundHandler handler, int at, int limit) {
    Stream stream = streamAt(at);
    long receivedNanos = Bytes.getLong(array, at + Entry.NUMBER);
    int length = Bytes.getInt(array, at + Entry.LENGTH);
    int within = Math.max(withinBatch, Entry.HEADER_BYTES);
    int records = 0;
    try {
      while (within < length && records < limit && (records == 0 || !handler.isFull())) {
        view.wrap(array, at + within, receivedNanos, at + length, limit - records - 1);
        int stride = view.stride();
        try {
          handler.onRecord(stream, view);
        } finally {
          within += stride * (1 + view.taken());
          records += 1 + view.taken();
        }
      }
    } finally {
      stream.counts.addTaken(records);
      withinBatch = within < length ? within : 0;
      next += within < length ? 0 : length;
    }
    return records;
  }

  private void readEvent(InboundHandler handler, int type, int at) {
    long number = Bytes.getLong(array, at + Entry.NUMBER);
    if (type == Entry.DROPPED) {
      handler.onDropped(streamAt(at), number, Bytes.getLong(array, at + Entry.SECOND_NUMBER));
      return;
    }
    if (type == Entry.READY) {
      handler.onReady(streamAt(at));
      return;
    }
    Object attachment = buffer.attachments.remove();
    switch (type) {
      case Entry.CONNECTED -> {
        Stream stream = (Stream) attachment;
        while (streamsById.size() <= stream.id) {
          streamsById.add(null);
        }
        streamsById.set(stream.id, stream);
        handler.onConnect(stream);
      }
      case Entry.LARGE_RECORD -> readLarge(handler, streamAt(at), (byte[]) attachment, number);
      case Entry.REJECTED -> handler.onRejected(streamAt(at), (String) attachment);
      case Entry.TALLY -> handler.onTally(streamAt(at), (Tally) attachment);
      default -> {
        // Until now the stream's events have kept its descriptions in the heap.
        streamAt(at).descriptions().release();
        handler.onDisconnect(streamAt(at), (String) attachment);
      }
    }
  }

  private void readLarge(InboundHandler handler, Stream stream, byte[] record, long receivedNanos) {
    try {
      view.wrap(record, 0, receivedNanos);
      handler.onRecord(stream, view);
    } finally {
      view.wrap(array, 0, 0);
      stream.counts.addTaken(1);
      buffer.released(record.length);
    }
  }

  private Stream streamAt(int entry) {
    return Objects.requireNonNull(
        streamsById.get(Bytes.getUnsignedShort(array, entry + Entry.STREAM)));
  }
}
