package io.rdmaconnect.common.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigValuesTest {
  private static final ConfigKey DEPTH = key("depth", Rule.integer(1, 100), "8");
  private static final ConfigKey SPEED = key("speed", Rule.decimal(0, 10), "0");
  private static final ConfigKey MODE = key("mode", Rule.oneOf("fast", "safe"), "safe");
  private static final ConfigKey SEPARATOR = key("separator", Rule.any(Rule.Type.CHARACTER), ",");

  @Test
  void givesEachValueItsPlainSpelling() {
    var values = new ConfigValues(Map.of("depth", " +007 ", "speed", "25e-1", "mode", "FAST"));

    assertThat(values.text(DEPTH)).isEqualTo("7");
    assertThat(values.decimal(SPEED)).isEqualTo(2.5);
    assertThat(values.text(MODE)).isEqualTo("fast");
    assertThat(values.faults()).isEmpty();
  }

  @Test
  void aBlankValueIsUnsetUnlessTheKeyTakesACharacter() {
    var values = new ConfigValues(Map.of("depth", " ", "separator", " "));

    assertThat(values.number(DEPTH)).isEqualTo(8);
    assertThat(values.text(SEPARATOR)).isEqualTo(" ");
    assertThat(values.faults()).isEmpty();
  }

  @Test
  void findsEveryFaultAndKeepsTheFirstOfEachKey() {
    var values = new ConfigValues(Map.of("depth", "101", "mode", "slow"));

    assertThat(values.number(DEPTH)).isEqualTo(8);
    assertThat(values.isFaulty(MODE)).isTrue();
    values.fault(DEPTH, "A later fault.");

    assertThat(values.faults())
        .containsExactly(
            entry("depth", "'101' is not a whole number from 1 to 100."),
            entry("mode", "'slow' is not one of fast, safe."));
  }

  @ParameterizedTest
  @ValueSource(strings = {"NaN", "Infinity", "1d", "0x1p1", "-1", "1e99", "1,5"})
  void refusesWhatIsNoNumberInRange(String text) {
    assertThat(new ConfigValues(Map.of("speed", text)).isFaulty(SPEED)).isTrue();
  }

  @Property(seed = "11")
  void anyTextGivesAValueInRangeOrAShortFaultOnOneLine(@ForAll String text) {
    var values = new ConfigValues(Map.of("depth", text));

    assertThat(values.number(DEPTH)).isBetween(1, 100);
    assertThat(values.faults().values())
        .allSatisfy(
            fault -> assertThat(fault).hasSizeLessThan(200).doesNotContainPattern("\\p{Cc}"));
  }

  private static ConfigKey key(String name, Rule rule, String defaultValue) {
    return new ConfigKey(name, rule, defaultValue, "Test", ConfigKey.Importance.LOW, "");
  }
}
