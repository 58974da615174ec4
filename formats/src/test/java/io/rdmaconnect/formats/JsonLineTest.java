package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JsonLineTest {
  @Test
  void aSinksRecordKeepsItsPlaceAndKey() {
    ByteSink out = new ByteSink();
    new JsonLine()
        .setSample(Codecs.sample(7, 8).addFloat(Double.NaN))
        .setPosition("t", 1, 2)
        .setKey("a\"😀".getBytes(UTF_8))
        .writeTo(out);
    JsonLine read = new JsonLine().parse(out.array(), 0, out.size(), Signals.UNDECLARED);

    assertThat(new String(out.toByteArray(), UTF_8))
        .isEqualTo(
            "{\"sequence\":7,\"origin_ns\":8,\"values\":[\"NaN\"],\"topic\":\"t\",\"partition\":1,\"offset\":2,\"key\":\"a\\\"😀\"}\n");
    assertThat(List.<Object>of(read.topic(), read.partition(), read.offset(), read.content()))
        .containsExactly("t", 1, 2L, JsonLine.Content.SAMPLE);
  }

  @Test
  void noControlCharacterOfAKeyIsWrittenAsItself() {
    ByteSink out = new ByteSink();
    new JsonLine()
        .setValue(new byte[0])
        .setKey("\u001b\u007f\u009b2Jé😀".getBytes(UTF_8))
        .writeTo(out);

    assertThat(new String(out.toByteArray(), UTF_8))
        .contains("\"key\":\"\\u001B\\u007f\\u009b2Jé😀\"");
  }

  @Property(seed = "46", tries = 300)
  void anyKeyAndValueComeBack(@ForAll byte[] key, @ForAll byte[] value, @ForAll boolean tombstone)
      throws IOException {
    ByteSink out = new ByteSink();
    new JsonLine().setValue(tombstone ? null : value).setKey(key).writeTo(out);
    JsonLineReader reader =
        new JsonLineReader(new ByteArrayInputStream(out.toByteArray()), Signals.UNDECLARED);
    JsonLine read = new JsonLine();

    assertThat(reader.read(read)).isTrue();
    assertThat(read.content()).isEqualTo(JsonLine.Content.BYTES);
    assertThat(read.key()).isEqualTo(key);
    assertThat(read.value()).isEqualTo(tombstone ? null : value);
    assertThat(reader.read(read)).isFalse();
  }
}
