package io.rdmaconnect.lab.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A record as a consumer got it, with readers for what the lab's converters write. */
public record TopicRecord(ConsumerRecord<byte[], byte[]> raw) {
  public String key() {
    return new String(raw.key(), UTF_8);
  }

  public JsonNode json() {
    return Json.parse(new String(raw.value(), UTF_8));
  }

  public long sequence() {
    return json().required("sequence").longValue();
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(raw.headers().lastHeader(name))
        .map(header -> new String(header.value(), UTF_8));
  }

  /** The samples that the source reported missing just before this one. */
  public long gap() {
    return header("rdma.gap").map(Long::parseLong).orElse(0L);
  }
}
