package io.rdmaconnect.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Avro and JSON that other programs wrote. */
class ForeignDataTest {
  /** A file of one record, with this field and the double {@code u}. */
  private static List<Sample> readAvro(String name, String type, Object value, String signals)
      throws IOException {
    String text =
        "{'type':'record','name':'R','fields':[{'name':'%s','type':%s},{'name':'u','type':'double'}]}"
            .formatted(name, type);
    Schema schema = new Schema.Parser().parse(text.replace('\'', '"'));
    var record = new GenericData.Record(schema);
    record.put(0, value);
    record.put(1, 0.5);
    var file = new ByteArrayOutputStream();
    try (var writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())) {
      writer.create(schema, file).append(record);
    }
    return Codecs.read(Codecs.codec("avro", signals), file.toByteArray());
  }

  private static String timestamp(String unit) {
    return "['null',{'type':'long','logicalType':'" + unit + "'}]";
  }

  private static String decimal(int scale) {
    return "{'type':'bytes','logicalType':'decimal','precision':30,'scale':" + scale + "}";
  }

  private static ByteBuffer digits(String whole) {
    return ByteBuffer.wrap(new BigInteger(whole).toByteArray());
  }

  @ParameterizedTest
  @CsvSource({
    "origin_ns, timestamp-millis, '', -7000000",
    "origin_ns, timestamp-micros, '', -7000",
    "origin_ns, timestamp-nanos, '', -7",
    "time, local-timestamp-micros, '', -7000",
    "time, timestamp-micros, u:float, -7000"
  })
  void anAvroTimestampIsTheTimeInItsOwnUnit(String name, String unit, String signals, long nanos)
      throws IOException {
    assertThat(readAvro(name, timestamp(unit), -7L, signals))
        .containsExactly(Codecs.sample(0, nanos).addFloat(0.5));
  }

  @Test
  void anAvroTimestampThatSignalsListsStaysAValue() throws IOException {
    for (String signals : List.of("time:integer,u:float", "1i1f")) {
      assertThat(readAvro("time", timestamp("timestamp-micros"), 7L, signals))
          .containsExactly(new Sample().addInteger(7).addFloat(0.5));
    }
  }

  @Test
  void anAvroTimePastTheYear2262IsRefused() {
    assertThatThrownBy(() -> readAvro("origin_ns", timestamp("timestamp-millis"), 1L << 50, ""))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining("2262");
  }

  @Test
  void anAvroDecimalIsAFloatOrAnExactInteger() throws IOException {
    assertThat(readAvro("p", decimal(2), digits("-12345"), ""))
        .containsExactly(new Sample().addFloat(-123.45).addFloat(0.5));
    assertThat(readAvro("p", decimal(0), digits("9007199254740993"), ""))
        .containsExactly(new Sample().addInteger(9007199254740993L).addFloat(0.5));
    assertThatThrownBy(() -> readAvro("p", decimal(20), digits("100000000000000000001"), "1i1f"))
        .hasMessageContainingAll("'p'", "cannot hold");
    assertThatThrownBy(() -> readAvro("p", decimal(0), ByteBuffer.allocate(5000), ""))
        .hasMessageContainingAll("'p'", "bytes");
  }

  @Test
  void aValueThatVillasnodeLeftOutDoesNotShiftTheOthers() {
    String record =
        """
        {"schema":{"type":"struct","name":"villas-node.Value","fields":[
          {"type":"double","optional":false,"field":"u"},
          {"type":"double","optional":false,"field":"i"}]},"payload":{"i":2.0}}
        """;

    assertThatThrownBy(() -> Codecs.read(Codecs.codec("json.kafka", ""), record))
        .isInstanceOf(FormatException.class)
        .hasMessageContainingAll("'u'", "NaN");
  }
}
