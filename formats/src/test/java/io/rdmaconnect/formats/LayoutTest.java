package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The bytes themselves, worked out from each format's description: a round trip cannot see these.
 */
class LayoutTest {
  private static final Sample SAMPLE =
      Codecs.sample(7, 3_000_000_005L).addFloat(1.5).addInteger(-2);

  @ParameterizedTest
  @CsvSource({
    "villas.infiniband, 0700000000000000 0300000000000000 0500000000000000 000000000000f83f feffffffffffffff",
    "villas.binary source_index=9, 20 09 0002 00000007 00000003 00000005 3fc00000 fffffffe",
    "villas.web, 20 00 0200 07000000 03000000 05000000 0000c03f feffffff",
    "raw, 0000c03f feffffff",
    "raw bits=64 endianess=big, 3ff8000000000000 fffffffffffffffe",
    "gtnet fake=true, 00000007 00000003 00000005 3fc00000 fffffffe",
    "opal.asyncip dev_id=1, 0100 07000000 1000 000000000000f83f 00000000000000c0",
    "protobuf, 0a24 0801 1007 1a04 0803 1005 a20609 09000000000000f83f a2060b 10feffffffffffffffff01",
    "avro, 0e 8af882ad16 000000000000f83f 03"
  })
  void aBinaryMessageHasItsDocumentedBytes(String format, String hex) {
    assertThat(HexFormat.of().formatHex(Codecs.encode(Codecs.codec(format, "fi"), List.of(SAMPLE))))
        .isEqualTo(hex.replace(" ", ""));
  }

  @Test
  void textFilesLookAsVillasNodeWritesThem() throws IOException {
    assertThat(text("csv"))
        .isEqualTo("# secs,nsecs,offset,sequence,u[V],tap\n3,000000005,nan,7,1.5,-2\n");
    assertThat(text("tsv header=false real_precision=3"))
        .isEqualTo("3\t000000005\tnan\t7\t1.500\t-2\n");
    assertThat(text("villas.human"))
        .isEqualTo("# seconds.nanoseconds+offset(sequence)\tu[V]\ttap\n3.000000005(7)\t1.5\t-2\n");
    assertThat(text("json"))
        .isEqualTo("{\"ts\": {\"origin\": [3, 5]}, \"sequence\": 7, \"data\": [1.5, -2]}\n");
    assertThat(text("json indent=1"))
        .startsWith("{\n \"ts\": {\n  \"origin\": [\n   3,\n   5\n  ]\n },\n");
    assertThat(text("json.kafka compact=true schema={}"))
        .isEqualTo(
            "{\"schema\":{},\"payload\":{\"timestamp\":3000,\"sequence\":7,\"u\":1.5,\"tap\":-2}}\n");
    assertThat(text("jsonl"))
        .isEqualTo("{\"sequence\":7,\"origin_ns\":3000000005,\"values\":[1.5,-2]}\n");
  }

  private static String text(String format) throws IOException {
    return new String(
        Codecs.write(Codecs.codec(format, "u:float:V,tap:integer"), List.of(SAMPLE)), UTF_8);
  }

  @Test
  void aBooleanInAFrameIsItsFirstByteAlone() {
    byte[] frame =
        HexFormat.of().parseHex("00".repeat(24) + "00ffffffffffffff" + "01ffffffffffffff");

    assertThat(Codecs.decode(Codecs.codec("villas.infiniband", "2b"), frame))
        .containsExactly(Codecs.sample(0, 0).addBoolean(false).addBoolean(true));
  }

  @Test
  void avrosOwnReaderReadsOurFile() throws IOException {
    byte[] file =
        Codecs.write(
            Codecs.codec("avro", "U a:float:V,tap:integer"), Collections.nCopies(10_000, SAMPLE));

    try (DataFileStream<GenericRecord> records =
        new DataFileStream<>(new ByteArrayInputStream(file), new GenericDatumReader<>())) {
      Schema.Field voltage = records.getSchema().getFields().get(2);
      assertThat(voltage.getProp("unit")).isEqualTo("V");
      assertThat(voltage.getProp(AvroNames.ORIGINAL_NAME)).isEqualTo("U a");
      List<Object> values = new ArrayList<>();
      records.forEachRemaining(record -> values.add(record.get(voltage.name())));
      assertThat(values).hasSize(10_000).containsOnly(1.5);
    }
  }

  @Test
  void aDeflatedFileFromAvrosOwnWriterIsReadByFieldName() throws IOException {
    Schema schema =
        SchemaBuilder.record("Any")
            .fields()
            .optionalInt("tap")
            .requiredFloat("u")
            .requiredLong("origin_ns")
            .requiredLong("sequence")
            .endRecord();
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<>(new GenericDatumWriter<GenericRecord>())) {
      writer.setCodec(CodecFactory.deflateCodec(6)).create(schema, file);
      writer.append(
          new GenericRecordBuilder(schema)
              .set("tap", -2)
              .set("u", 1.5f)
              .set("origin_ns", 3_000_000_005L)
              .set("sequence", 7L)
              .build());
    }

    assertThat(Codecs.read(Codecs.codec("avro", "u:float,tap:integer"), file.toByteArray()))
        .containsExactly(SAMPLE);
  }
}
