package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.transport.LinkKey;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;

/** Adds to the keys those that do the jobs of a node's queue settings, and names the others. */
record QueueImport(
    NodeSettings node, Map<String, String> keys, BiConsumer<String, String> notCarriedOver) {
  private static final int VILLAS_QUEUE_DEPTH = 128;

  /** A source receives, so it prefers the node's {@code in.vectorize}, and a sink the other. */
  void carryOver(boolean forSource) {
    long receives = carry("in.max_wrs", LinkKey.MAX_RECV_WRS).orElse(VILLAS_QUEUE_DEPTH);
    long sends = carry("out.max_wrs", LinkKey.MAX_SEND_WRS).orElse(VILLAS_QUEUE_DEPTH);
    carry("in.cq_size", LinkKey.RECV_CQ_SIZE);
    carry("out.cq_size", LinkKey.SEND_CQ_SIZE);
    carry("out.resolution_timeout", LinkKey.RESOLVE_TIMEOUT_MS);
    carry("out.max_inline_data", LinkKey.INLINE_MAX_BYTES);
    number("out.periodic_signaling", 1, sends).ifPresent(n -> put(LinkKey.SIGNAL_INTERVAL, n));
    number("in.buffer_subtraction", 1, receives)
        .ifPresent(
            subtraction -> {
              put(LinkKey.MAX_RECV_WRS, receives);
              put(LinkKey.RECV_LOW_WATERMARK, receives - subtraction);
            });
    inline();
    batchSize(forSource ? "in.vectorize" : "out.vectorize");
    batchSize(forSource ? "out.vectorize" : "in.vectorize");
    batchSize("vectorize");
  }

  private void inline() {
    JsonNode flag = node.take("out.send_inline");
    if (flag.isBoolean()) {
      keys.put(LinkKey.INLINE_ENABLED.key(), flag.asText());
    } else if (!flag.isMissingNode()) {
      notCarriedOver.accept("out.send_inline", flag + " is neither true nor false");
    }
  }

  private void batchSize(String path) {
    String chosen = keys.get(LinkKey.BATCH_SIZE.key());
    if (chosen == null) {
      carry(path, LinkKey.BATCH_SIZE);
    } else if (node.has(path) && !node.take(path).asText().equals(chosen)) {
      notCarriedOver.accept(
          path, "one rdma.batch.size serves both directions, and it is " + chosen);
    }
  }

  private OptionalLong carry(String path, LinkKey key) {
    OptionalLong number = number(path, (long) key.value().min(), (long) key.value().max());
    number.ifPresent(value -> put(key, value));
    return number;
  }

  private OptionalLong number(String path, long min, long max) {
    JsonNode value = node.take(path);
    if (value.isIntegralNumber() && value.asDouble() >= min && value.asDouble() <= max) {
      return OptionalLong.of(value.asLong());
    }
    if (!value.isMissingNode()) {
      notCarriedOver.accept(path, value + " is not a whole number from " + min + " to " + max);
    }
    return OptionalLong.empty();
  }

  private void put(LinkKey key, long value) {
    keys.put(key.key(), Long.toString(value));
  }
}
