package io.rdmaconnect.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.connect.source.SourceRecord;

/** Each shape of record that a source writes: its config, and messages that give the records. */
enum Shape {
  /** With a gap, a repeat and a restart. */
  FLOATS(6, samples("1.5,-2.25", 0, 1, 5, 4, 0, 1), "format=jsonl"),
  MIXED(1, samples("1.5,7,true", 0), "format=jsonl", "signals=1f1i1b"),
  NAMED(
      1,
      samples("230.5,-3,false,{\"real\":1.5,\"imag\":-2.0}", 9),
      "format=jsonl",
      "signals=U a:float:V,tap:integer,closed:boolean,z:complex:Ohm"),
  ARRAY(
      2,
      samples("0.5,2", 0, 1, 2, 3),
      "format=jsonl",
      "signals=u:float:V,tap:integer",
      "samples.per.record=2",
      "samples.linger.ms=60000"),
  /** Its first record ends within the message, so the offset counts samples. */
  SEVERAL_IN_A_MESSAGE(2, List.of(message(line("1.0", 0) + "\n" + line("2.0", 1))), "format=jsonl"),
  BYTES(
      2,
      List.of(
          message("any bytes")
              .key("breaker".getBytes(UTF_8))
              .timestampNanos(1_700_000_000_000_000_007L)
              .headers(List.of(new Header("unit", "kV".getBytes(UTF_8)))),
          new OutboundRecord().key("breaker".getBytes(UTF_8)).value(null)),
      "format=bytes"),
  REJECTED(1, List.of(message("no sample")), "format=jsonl", "error.topic=errors");

  private final int records;

  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes them.
  final List<OutboundRecord> messages;

  @SuppressWarnings("ImmutableEnumChecker")
  private final String[] keys;

  Shape(int records, List<OutboundRecord> messages, String... keys) {
    this.records = records;
    this.messages = messages;
    this.keys = keys;
  }

  Map<String, String> sourceConfig(Path socket) {
    return Links.config(Links.listening(socket, "name=in", "topic=rig"), keys);
  }

  /** The keys that a sink shares with the source. A rejected message is bytes. */
  Map<String, String> sinkConfig(Path socket) {
    Map<String, String> config = Links.config(Links.dialling(socket, "name=out"), keys);
    config.put("rdma.reconnect.backoff.ms", "10");
    return this == REJECTED ? Links.config(config, "format=bytes") : config;
  }

  /** What the source on this class path makes of the messages. */
  List<SourceRecord> write(Path socket) {
    try (var source = new SourceWorker(sourceConfig(socket), Map.of());
        Outbound _ = Peer.sender(socket, messages)) {
      return source.await(records);
    }
  }

  static List<OutboundRecord> samples(String values, long... sequences) {
    return LongStream.of(sequences).mapToObj(it -> message(line(values, it))).toList();
  }

  private static String line(String values, long sequence) {
    return "{\"sequence\":%d,\"origin_ns\":%d,\"values\":[%s]}"
        .formatted(sequence, 1_700_000_000_000_000_000L + 100_000 * sequence, values);
  }

  private static OutboundRecord message(String text) {
    return new OutboundRecord().value(text.getBytes(UTF_8));
  }
}
