package io.rdmaconnect.connector;

import java.net.ConnectException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.StringConverter;

/** A converter of text that a test can make fail, as if its registry were down. */
public final class FlakyConverter extends StringConverter {
  public static final AtomicBoolean DOWN = new AtomicBoolean();

  @Override
  public byte[] fromConnectData(String topic, Schema schema, Object value) {
    failIfDown();
    return super.fromConnectData(topic, schema, value);
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte[] value) {
    failIfDown();
    return super.toConnectData(topic, value);
  }

  private static void failIfDown() {
    if (DOWN.get()) {
      throw new DataException("No schema.", new ConnectException("Connection refused"));
    }
  }
}
