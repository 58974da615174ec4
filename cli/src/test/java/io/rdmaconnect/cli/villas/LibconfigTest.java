package io.rdmaconnect.cli.villas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Failure;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibconfigTest {
  private static final String EVERY_FORM =
      """
      # one
      a = 1; b : -2L, c = 0xFF // two
      d = [ 1.5, .5e1, ] /* three
      */ e = ( "x\\t\\"\\x41" "#y", TRUE, { f-g = () } )
      @include "other"
      """;

  @Test
  void readsEveryForm() {
    assertThat(parse(EVERY_FORM).toString())
        .isEqualTo(
            "{\"a\":1,\"b\":-2,\"c\":255,\"d\":[1.5,5.0],"
                + "\"e\":[\"x\\t\\\"A#y\",true,{\"f-g\":[]}],\"included\":\"other\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          b 1       | Expected = after b
          a = 2     | a is set twice
          b = {     | Expected }
          b = (1 2) | Expected a comma or )
          b = "x    | never ends
          /* b      | never ends
          b = ;     | Expected a value
          """)
  void namesTheLineOfAFault(String secondLine, String message) {
    assertThatThrownBy(() -> parse("a = 1\n" + secondLine))
        .hasMessageStartingWith("rig.conf, line 2: ")
        .hasMessageContaining(message);
  }

  @Test
  void damagedTextGivesATreeOrAFailureAndNothingElse() {
    var random = new Random(5);
    for (int trial = 0; trial < 3000; trial++) {
      var text = new StringBuilder(EVERY_FORM);
      text.setCharAt(random.nextInt(text.length()), text.charAt(random.nextInt(text.length())));
      text.setLength(random.nextInt(text.length() + 1));

      Throwable thrown = catchThrowable(() -> parse(text.toString()));

      assertThat(thrown == null || thrown instanceof Failure).as("%s: %s", thrown, text).isTrue();
    }
    assertThatThrownBy(() -> parse("a = " + "(".repeat(100_000))).isInstanceOf(Failure.class);
  }

  private static ObjectNode parse(String text) {
    return Libconfig.parse(
        "rig.conf", text, name -> JsonNodeFactory.instance.objectNode().put("included", name));
  }
}
