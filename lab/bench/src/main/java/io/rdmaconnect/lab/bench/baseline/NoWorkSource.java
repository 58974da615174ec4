package io.rdmaconnect.lab.bench.baseline;

import io.rdmaconnect.lab.bench.agent.Samples;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** Hands the worker one ready record over and over, with the shape that the real source gives. */
public final class NoWorkSource extends SourceConnector {
  private Map<String, String> settings = Map.of();

  @Override
  public String version() {
    return "1";
  }

  @Override
  public void start(Map<String, String> config) {
    settings = config;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return Repeater.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int most) {
    return List.of(settings);
  }

  @Override
  public void stop() {}

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  /** Returns the same list from every poll. */
  public static final class Repeater extends SourceTask {
    private static final int RECORDS_PER_POLL = 2048;
    private List<SourceRecord> records = List.of();

    @Override
    public String version() {
      return "1";
    }

    @Override
    public void start(Map<String, String> config) {
      boolean bytes = "bytes".equals(config.get("format"));
      Struct struct = struct();
      var record =
          new SourceRecord(
              Map.of("stream", "local"),
              Map.of("position", 0L),
              config.get("topic"),
              null,
              Schema.STRING_SCHEMA,
              "local",
              bytes ? Schema.OPTIONAL_BYTES_SCHEMA : struct.schema(),
              bytes ? new byte[Samples.USUAL_BYTES] : struct,
              System.currentTimeMillis(),
              new ConnectHeaders().addLong("rdma.run", System.currentTimeMillis() << 20));
      records = Collections.nCopies(RECORDS_PER_POLL, record);
    }

    private static Struct struct() {
      Schema schema =
          SchemaBuilder.struct()
              .name("io.rdmaconnect.Sample")
              .field("sequence", Schema.INT64_SCHEMA)
              .field("origin_ns", Schema.INT64_SCHEMA)
              .field("received_ns", Schema.INT64_SCHEMA)
              .field("values", SchemaBuilder.array(Schema.FLOAT64_SCHEMA).build())
              .build();
      long sequence = 123_456;
      return new Struct(schema)
          .put("sequence", sequence)
          .put("origin_ns", 0L)
          .put("received_ns", System.currentTimeMillis() * 1_000_000)
          .put(
              "values",
              IntStream.range(0, 10)
                  .mapToObj(i -> i < 9 ? Samples.value(i) : (double) sequence)
                  .toList());
    }

    @Override
    public List<SourceRecord> poll() {
      return records;
    }

    @Override
    public void stop() {}
  }
}
