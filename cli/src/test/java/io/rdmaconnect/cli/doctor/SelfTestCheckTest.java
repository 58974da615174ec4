package io.rdmaconnect.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SelfTestCheckTest {
  @ParameterizedTest
  @EnumSource(SelfTestCase.class)
  void oneWrongBitIsAProblem(SelfTestCase tested) {
    byte[] damaged = tested.record(7);
    damaged[damaged.length - 1] ^= 1;

    assertThat(verdict(tested, i -> tested.record(i)).level()).isEqualTo(Finding.Level.OK);
    Finding found = verdict(tested, i -> i == 7 ? damaged : tested.record(i));
    assertThat(found.isProblem()).isTrue();
    assertThat(found.text()).contains("Record 7", "byte " + (damaged.length - 1));
    assertThat(SelfTestVerdicts.decode(tested, SelfTestVerdicts.encode(found))).isEqualTo(found);
  }

  @ParameterizedTest
  @EnumSource(SelfTestCase.class)
  void aMissingRecordIsAWarningOnlyForDatagrams(SelfTestCase tested) {
    Finding found = verdict(tested, i -> i == 7 ? null : tested.record(i));

    assertThat(found.level())
        .isEqualTo(tested.mayLose() ? Finding.Level.WARNING : Finding.Level.PROBLEM);
  }

  private static Finding verdict(SelfTestCase tested, IntFunction<byte[]> arriving) {
    var check = new SelfTestCheck(tested);
    IntStream.range(0, tested.records)
        .mapToObj(arriving)
        .filter(Objects::nonNull)
        .forEach(check::take);
    return check.verdict("");
  }
}
