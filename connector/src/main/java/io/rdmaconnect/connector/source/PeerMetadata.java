package io.rdmaconnect.connector.source;

import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.InboundRecord;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The key and headers that the records of the current message get from it. */
final class PeerMetadata {
  private static final int HEADER_HEAP_BYTES = 128;

  private final TaskParts task;
  private final SourcePartitionState partition;
  private final long streamKeyBytes;
  private byte @Nullable [] keyBytes;
  private SchemaAndValue key;
  private @Nullable ConnectHeaders headers;
  private long bytes;
  private int headerCount;

  PeerMetadata(TaskParts task, SourcePartitionState partition) {
    this.task = task;
    this.partition = partition;
    streamKeyBytes = partition.name.getBytes(StandardCharsets.UTF_8).length;
    key = partition.key;
  }

  /** Takes a message's key, time and headers. Throws a {@link DataException} for a bad key. */
  void take(InboundRecord message) {
    byte[] given = message.key();
    key = given == null ? partition.key : task.factory.key(given);
    keyBytes = given;
    headers = new ConnectHeaders();
    task.factory.addPeerHeaders(headers, message);
    headerCount = message.headerCount();
    bytes = (long) message.payloadBytes() - Math.max(0, message.valueLength());
    bytes += growth(given);
    for (Header header : message.headers()) {
      bytes += growth(header.value());
    }
  }

  /** How much longer a converter may make these bytes, as Base64 or as JSON with escapes. */
  private static long growth(byte @Nullable [] bytes) {
    long escapes = 0;
    for (int i = 0; bytes != null && i < bytes.length; i++) {
      escapes += bytes[i] >= 0 && bytes[i] < ' ' ? 5 : bytes[i] == '"' || bytes[i] == '\\' ? 1 : 0;
    }
    return bytes == null ? 0 : Math.max(escapes, bytes.length / 3);
  }

  /** As {@code samples.key} says. Returns whether its samples may not join the record before. */
  boolean takeOfSamples(InboundRecord message) {
    boolean hasAny = message.payloadBytes() > message.valueLength();
    if (hasAny && task.config.samplesKeepKey()) {
      byte[] before = keyBytes;
      take(message);
      return headerCount > 0 || !Arrays.equals(before, keyBytes);
    }
    if (hasAny && !partition.warnedOfKeys) {
      partition.warnedOfKeys = true;
      LoggerFactory.getLogger(PeerMetadata.class)
          .warn(
              "Stream '{}' gives its samples a key or headers, which are not kept: a record's key is"
                  + " the stream's name. Set samples.key=peer to keep them.",
              partition.name);
    }
    if (headers == null) {
      return false;
    }
    key = partition.key;
    keyBytes = null;
    headers = null;
    bytes = 0;
    headerCount = 0;
    return true;
  }

  SchemaAndValue key() {
    return key;
  }

  void addHeaders(ConnectHeaders to) {
    if (headers != null) {
      headers.forEach(to::add);
    }
  }

  /** About what a record takes in Kafka besides its value. */
  long recordBytes() {
    return RecordSizes.OVERHEAD_BYTES + bytes + (keyBytes == null ? streamKeyBytes : 0);
  }

  long heapBytes() {
    return 2 * bytes + (long) HEADER_HEAP_BYTES * headerCount;
  }
}
