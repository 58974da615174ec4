import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.storage.StringConverter;

/** Converts text. With token=expired it throws what Confluent's converters throw after a 401. */
public class DeniedConverter extends StringConverter {
  private boolean expired;

  @Override
  public void configure(Map<String, ?> config, boolean isKey) {
    super.configure(config, isKey);
    expired = "expired".equals(config.get("token"));
  }

  @Override
  public byte[] fromConnectData(String topic, Schema schema, Object value) {
    askRegistry(topic);
    return super.fromConnectData(topic, schema, value);
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte[] value) {
    askRegistry(topic);
    return super.toConnectData(topic, value);
  }

  private void askRegistry(String topic) {
    if (expired) {
      throw new ConfigException("No access to the schema of " + topic + "; error code: 401");
    }
  }
}
