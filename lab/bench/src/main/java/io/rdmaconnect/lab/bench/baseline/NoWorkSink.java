package io.rdmaconnect.lab.bench.baseline;

import io.rdmaconnect.lab.bench.agent.Meter;
import io.rdmaconnect.lab.bench.agent.Terms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/** Counts {@code count} records, then writes their rate to the file {@code result}. */
public final class NoWorkSink extends SinkConnector {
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
    return Counter.class;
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

  /** Looks only at the size of each batch. */
  public static final class Counter extends SinkTask {
    private final Meter meter = new Meter();
    private Terms terms = Terms.NONE;
    private long count;

    @Override
    public String version() {
      return "1";
    }

    @Override
    public void start(Map<String, String> config) {
      terms = new Terms(config);
    }

    @Override
    public void put(Collection<SinkRecord> records) {
      count += records.size();
      meter.update(count);
      if (!records.isEmpty() && count == terms.number("count")) {
        try {
          Files.writeString(Path.of(terms.text("result")), meter.result().text("rate") + "\n");
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }

    @Override
    public void stop() {}
  }
}
