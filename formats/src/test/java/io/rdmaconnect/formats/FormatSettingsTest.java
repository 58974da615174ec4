package io.rdmaconnect.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatSettingsTest {
  @Test
  void anEmptyConfigIsVillasFramesOfFloats() {
    FormatSettings settings =
        FormatSettings.parse(Map.of("rdma.listen", "x", "format.converter.a", "b"));

    assertThat(settings.format()).isEqualTo("villas.infiniband");
    assertThat(settings.signals().isDeclared()).isFalse();
    assertThat(FormatSettings.of("BYTES", "").hasCodec()).isFalse();
  }

  @Test
  void everyFaultStandsOnItsOwnKey() {
    Map<String, String> config =
        Map.of(
            "format",
            "csv",
            "signals",
            "3x",
            "format.header",
            "maybe",
            "format.separator",
            "ab",
            "format.fake",
            "true",
            "format.colour",
            "red");

    assertThat(FormatSettings.faults(config))
        .containsOnlyKeys("format", "signals", "format.header", "format.separator", "format.fake");
    assertThatThrownBy(() -> FormatSettings.parse(config))
        .hasMessageContainingAll("signals: '3x'", "'format.colour' is not an option");
  }

  @ParameterizedTest
  @CsvSource({
    "villas.binary, b, cannot hold the boolean",
    "opal.asyncip, c, cannot hold the complex",
    "raw bits=16, f, Floats need 32",
    "json.kafka, timestamp:f, Rename",
    "csv delimiter=#, f, must differ",
    "xml, f, is not one of"
  })
  void aFormatRefusesWhatItCannotHoldBeforeAnyData(String format, String signals, String cause) {
    assertThatThrownBy(() -> Codecs.codec(format, signals)).hasMessageContaining(cause);
  }

  @Test
  void everyFormatTakesEveryDefault() {
    Map<String, String> config = new HashMap<>();
    Arrays.stream(FormatKey.values()).forEach(key -> config.put(key.key(), key.fallback()));

    for (String format : Formats.names()) {
      config.put("format", format);
      assertThat(FormatSettings.faults(config)).isEmpty();
    }
  }

  @Test
  void eachFormatTakesItsOwnOptions() {
    assertThat(optionsOf("villas.web")).containsExactly("source_index", "validate_source_index");
    assertThat(optionsOf(" GTNET ")).containsExactly("bits", "endianess", "fake", "vectorized");
    assertThat(optionsOf("json.kafka")).containsExactly("indent", "compact", "schema");
    assertThat(optionsOf("villas.human")).contains("delimiter").doesNotContain("separator");
    assertThat(optionsOf("bytes")).isEmpty();
    assertThat(FormatKey.values())
        .allMatch(key -> Formats.sampleFormats().stream().anyMatch(key::appliesTo));
  }

  private static List<String> optionsOf(String format) {
    return Arrays.stream(FormatKey.values())
        .filter(key -> key.appliesTo(format) && key.declaration().group().equals("Format options"))
        .map(key -> key.key().substring("format.".length()))
        .toList();
  }

  @Test
  void aSeparatorMayBeASpace() {
    SampleCodec codec =
        FormatSettings.parse(Map.of("format", "csv", "format.separator", " ")).newCodec();

    assertThat(Codecs.encode(codec, List.of(Codecs.sample(1, 2).addFloat(3))))
        .asString()
        .isEqualTo("0 000000002 nan 1 3.0\n");
  }

  @ParameterizedTest
  @CsvSource({"SIGNALS, 3x", "BITS, 12", "INDENT, 32", "SEPARATOR, ab", "SCHEMA, []", "FAKE, 1"})
  void aKeyRefusesABadValueWithAFormatException(FormatKey key, String value) {
    assertThatThrownBy(() -> key.check(value)).isInstanceOf(FormatException.class);
    assertThat(FormatSettings.faults(Map.of(key.key(), value))).containsOnlyKeys(key.key());
  }

  @Test
  void signalsHaveTwoForms() {
    assertThat(
            Signals.parse("2fi 1b").list().stream()
                .map(signal -> signal.name() + signal.type().word()))
        .containsExactly("signal0float", "signal1float", "signal2integer", "signal3boolean");
    assertThat(Signals.parse(" U a : Float : V , a\\,b\\:c:complex:h:m,").list())
        .containsExactly(
            new Signal("U a", SignalType.FLOAT, "V"),
            new Signal("a,b:c", SignalType.COMPLEX, "h:m"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3",
        "0f",
        "65536f",
        "99999999999f",
        "a,b",
        "a:float,b",
        "a:text",
        ":float",
        "a:f,a:i",
        "sequence:i",
        ",:"
      })
  void aBadSignalListIsRefused(String text) {
    assertThatThrownBy(() -> Signals.parse(text)).isInstanceOf(FormatException.class);
  }

  @Provide
  Arbitrary<String> signalText() {
    return Arbitraries.of("a", "é", "2", "f", "i", ":f", ":c:V", ",", "\\", "\\,", " ", ":")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "44", tries = 5000)
  void aSignalListIsRefusedOrPrintsAsItself(@ForAll("signalText") String text) {
    if (FormatSettings.faults(Map.of("signals", text)).isEmpty()) {
      assertThat(FormatSettings.of("csv", text).signals()).isEqualTo(Signals.parse(text));
    } else {
      assertThatThrownBy(() -> Signals.parse(text)).isInstanceOf(FormatException.class);
    }
  }

  @Property(seed = "45", tries = 200)
  void anyNamesBecomeDistinctAvroNames(@ForAll Set<String> names) {
    assertThat(AvroNames.forFields(List.copyOf(names)))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[A-Za-z_]\\w*"));
  }
}
