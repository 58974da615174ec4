package io.rdmaconnect.transport.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Description;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DescriptionLayoutTest {
  private static final Description FULL =
      Description.of("raw", Map.of("format.bits", "64"), "u:float:V,geschlossen ä:boolean")
          .withRun(2500.5, "fault =7\n", Map.of("a", "b=c", "empty", ""))
          .withNamesOnly()
          .forKey("rig");

  @Example
  void everyFieldComesBackAsItWas() {
    assertThat(DescriptionLayout.decode(DescriptionLayout.encode(FULL))).isEqualTo(FULL);
  }

  @Example
  void aFieldOfALaterReleaseIsPassedOver() {
    byte[] known = DescriptionLayout.encode(FULL);
    byte[] more = Arrays.copyOf(known, known.length + 7);
    more[known.length] = 99;
    more[known.length + 1] = 2;

    assertThat(DescriptionLayout.decode(more)).isEqualTo(FULL);
  }

  @Property(seed = "13", tries = 5000)
  void damagedBytesAreRefusedWithACauseOrGiveADescriptionThatCanBeSentOn(@ForAll long seed) {
    var random = new Random(seed);
    byte[] whole = DescriptionLayout.encode(FULL);
    byte[] bytes =
        Arrays.copyOf(
            whole, random.nextBoolean() ? whole.length : 1 + random.nextInt(2 * whole.length));
    for (int flips = random.nextInt(4); flips >= 0; flips--) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    }

    Description read;
    try {
      read = DescriptionLayout.decode(bytes);
    } catch (IllegalArgumentException refused) {
      assertThat(refused).hasMessageEndingWith(".");
      return;
    }

    assertThat(DescriptionLayout.decode(DescriptionLayout.encode(read))).isEqualTo(read);
  }
}
