package io.rdmaconnect.connector.sink;

import static io.rdmaconnect.connector.sink.SinkWorker.P0;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.connector.records.BlockStructs;
import io.rdmaconnect.connector.records.SampleGroup;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Blocks as other writers and transforms leave them. */
class SinkBlocksTest {
  private static final String TWO = "'origin_ns':700,'sample_count':2,'origin_offsets_ns':[0,100]";

  private final SinkWorker.Topic topic = new SinkWorker.Topic();
  private final FakeOutbound link = new FakeOutbound();

  private void append(String fields) {
    var json = new JsonConverter();
    json.configure(Map.of("schemas.enable", false), false);
    byte[] bytes = Fixtures.utf8("{" + fields.replace('\'', '"') + "}");
    topic.append(P0, null, null, json.toConnectData("t", bytes).value());
  }

  private List<String> sent(String signals) {
    try (var worker = SinkWorker.on(link, topic, "signals=" + signals)) {
      worker.poll();
    }
    return link.held.stream().map(it -> decode(signals, it.value()).toString()).toList();
  }

  private static Sample decode(String signals, byte[] frame) {
    var batch = new SampleBatch();
    FormatSettings.of("villas.infiniband", signals)
        .newCodec()
        .decode(frame, 0, frame.length, batch);
    return batch.get(0);
  }

  @Test
  void eachSampleBecomesAMessageWithTheSignalsThatTheSinkNames() {
    append(TWO + ",'sequence':7,'n':[3,4],'u':[1,2.5],'site':'north'");

    assertThat(sent("u:float,n:integer"))
        .containsExactly("#7 at 700 ns [1.0, 3]", "#8 at 800 ns [2.5, 4]");
    assertThat(link.held).map(it -> it.header("rdma.more")).containsExactly("1", null);
  }

  @Test
  void aPackedBlockGivesEachSampleItsOwnFrame() {
    String signals = "u:float,n:integer,on:boolean";
    SampleGroup block = new BlockStructs(Signals.parse(signals)).open(3);
    List<String> expected = new ArrayList<>();
    for (int n = 0; n < 5; n++) {
      var sample = new Sample().setSequence(n - 2).setOriginNanos(700_000_000L * (n - 2));
      block.pack(sample.addFloat(n / 4.0).addInteger(-n).addBoolean(n % 2 == 0), 0);
      expected.add(sample.toString());
    }
    SchemaAndValue value = block.finish();
    topic.append(P0, null, value.schema(), value.value());

    assertThat(sent(signals)).isEqualTo(expected);
    assertThat(link.held)
        .map(it -> it.header("rdma.more"))
        .containsExactly("4", "3", "2", "1", null);
    assertThat(link.held)
        .map(FakeOutbound.Sent::timestampNanos)
        .containsOnly(SinkWorker.TIMESTAMP * 1_000_000);
  }

  @Test
  void unnamedSignalsGoByPlaceAndAnEmptyBlockGivesNothing() {
    append("'origin_ns':0,'sample_count':0,'origin_offsets_ns':[],'signal0':[],'signal1':[]");
    append(TWO + ",'signal1':[3.0,4.0],'signal0':[1.0,2.0]");

    assertThat(sent("u:float,i:float"))
        .containsExactly("#1 at 700 ns [1.0, 3.0]", "#1 at 800 ns [2.0, 4.0]");
  }

  @Test
  void aStructOfAnotherNameIsABlockOnlyIfItsOffsetsAreAnArray() {
    Schema longs = SchemaBuilder.array(Schema.INT64_SCHEMA).build();
    Schema block =
        SchemaBuilder.struct()
            .field("origin_ns", Schema.INT64_SCHEMA)
            .field("sample_count", Schema.INT32_SCHEMA)
            .field("origin_offsets_ns", longs)
            .field("n", longs)
            .build();
    Schema row =
        SchemaBuilder.struct()
            .field("origin_ns", Schema.INT64_SCHEMA)
            .field("origin_offsets_ns", Schema.INT64_SCHEMA)
            .build();
    topic.append(
        P0,
        null,
        block,
        new Struct(block)
            .put("origin_ns", 5L)
            .put("sample_count", 1)
            .put("origin_offsets_ns", List.of(0L))
            .put("n", List.of(9L)));
    topic.append(P0, null, row, new Struct(row).put("origin_ns", 6L).put("origin_offsets_ns", 4L));

    assertThat(sent("1i")).containsExactly("#0 at 5 ns [9]", "#1 at 6 ns [4]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        TWO + ",'u':[1.0] | 'u' has 1 values, but its sample_count is 2",
        TWO + ",'u':[1.0,2.0,3.0] | 'u' has 3 values",
        TWO + ",'u':[1.0,null] | no value for 'u'",
        TWO + ",'u':1.0 | 'u' is a Double",
        TWO + ",'v':[1.0,2.0] | 'u' is null or missing",
        "'origin_ns':0,'sample_count':2,'origin_offsets_ns':[0],'u':[1,2] | 'origin_offsets_ns' has 1",
        "'origin_ns':0,'origin_offsets_ns':[0],'u':[1] | no 'sample_count'",
        "'sample_count':1,'origin_offsets_ns':[0],'u':[1] | no 'origin_ns'",
        "'origin_ns':0,'sample_count':1,'origin_offsets_ns':[0.5],'u':[1] | no whole number",
        "'origin_ns':9223372036854775807,'sample_count':1,'origin_offsets_ns':[1],'u':[1] | 2262",
      })
  void aDamagedBlockIsRefusedWhole(String fields, String cause) {
    append(fields);
    try (var worker =
        SinkWorker.on(
            link,
            topic,
            "signals=u:float",
            "errors.tolerance=all",
            "errors.deadletterqueue.topic.name=dead")) {
      worker.poll();

      assertThat(link.held).isEmpty();
      assertThat(worker.deadLetters.values())
          .map(Throwable::getMessage)
          .singleElement()
          .asString()
          .contains(cause);
    }
  }
}
