package io.rdmaconnect.connector.source;

import io.rdmaconnect.transport.InboundStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The assembler of each open connection, and the state of each stream name. */
final class Connections implements AutoCloseable {
  /** Peers choose stream names, so keep the state of at most this many that have no connection. */
  static final int MAX_IDLE_NAMES = 1024;

  private final Map<String, SourcePartitionState> partitions = new HashMap<>();
  private final SequencedSet<SourcePartitionState> idle = new LinkedHashSet<>();
  private final IdentityHashMap<InboundStream, RecordAssembler> assemblers =
      new IdentityHashMap<>();
  private @Nullable RecordAssembler lastUsed;

  /** The state of this name, which the function creates if the name is new or was forgotten. */
  SourcePartitionState partition(String name, Function<String, SourcePartitionState> create) {
    return partitions.computeIfAbsent(name, create);
  }

  void add(RecordAssembler assembler) {
    idle.remove(assembler.partition);
    assemblers.put(assembler.connection, assembler);
  }

  @SuppressWarnings("ReferenceEquality")
  RecordAssembler get(InboundStream connection) {
    if (lastUsed == null || lastUsed.connection != connection) {
      lastUsed = Objects.requireNonNull(assemblers.get(connection), "The stream never connected.");
    }
    return lastUsed;
  }

  /** False for a connection that was refused. */
  boolean has(InboundStream connection) {
    return assemblers.containsKey(connection);
  }

  Collection<RecordAssembler> all() {
    return assemblers.values();
  }

  void remove(InboundStream connection) {
    RecordAssembler assembler = get(connection);
    assembler.close();
    assemblers.remove(connection);
    lastUsed = null;
    if (assembler.partition.isIdle()) {
      idle.add(assembler.partition);
    }
    if (idle.size() > MAX_IDLE_NAMES) {
      SourcePartitionState oldest = idle.removeFirst();
      partitions.remove(oldest.name);
      oldest.close();
    }
  }

  @Override
  public void close() {
    partitions.values().forEach(SourcePartitionState::close);
  }
}
