import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** Another plugin, to stand beside ours on an older Java. It writes one record to its topic. */
public class Greeter extends SourceConnector {
  private Map<String, String> config;

  @Override
  public void start(Map<String, String> config) {
    this.config = config;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return Greeting.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return List.of(config);
  }

  @Override
  public void stop() {}

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  @Override
  public String version() {
    return "1";
  }

  public static class Greeting extends SourceTask {
    private final Semaphore unsent = new Semaphore(1);
    private String topic;

    @Override
    public void start(Map<String, String> config) {
      topic = config.get("topic");
    }

    @Override
    public List<SourceRecord> poll() throws InterruptedException {
      return unsent.tryAcquire(1, TimeUnit.SECONDS)
          ? List.of(new SourceRecord(Map.of(), Map.of(), topic, Schema.STRING_SCHEMA, "hello"))
          : List.of();
    }

    @Override
    public void stop() {}

    @Override
    public String version() {
      return "1";
    }
  }
}
