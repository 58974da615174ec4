package io.rdmaconnect.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaskWatchTest {
  private final List<String> said = new ArrayList<>();
  private final TaskWatch watch = new TaskWatch(said::add);

  @Test
  void aTaskThatFailsLaterIsNamedOnceAndAgainWhenItWorks() {
    for (String condition :
        List.of(
            "IDLE", "RESTARTING", "CANNOT_LISTEN", "UNASSIGNED", "CANNOT_LISTEN", "IDLE", "IDLE")) {
      watch.observe(
          List.of(
              JsonNodeFactory.instance
                  .objectNode()
                  .put("connector", "rig")
                  .put("condition", condition)
                  .put("detail", "Why.")),
          false);
    }

    assertThat(said)
        .containsExactly(
            "The connector rig is NOT WORKING: CANNOT_LISTEN. Why.",
            "The connector rig works again.");
  }
}
