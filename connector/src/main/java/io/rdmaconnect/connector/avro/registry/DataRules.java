package io.rdmaconnect.connector.avro.registry;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.avro.registry.RegistryException.Kind;
import java.util.List;

/**
 * Refuses a schema whose data contract has rules for clients to run. This client runs none, so it
 * would write a field in the clear that should be encrypted, or read cipher text as a value.
 */
enum DataRules {
  /** Other schemas in the topic may have no rules, so the fault is the record's. */
  READ(Kind.REFUSED),
  /** Every record would be refused, and {@code errors.tolerance} must not discard them all. */
  WRITE(Kind.MISCONFIGURED);

  private final Kind fault;

  DataRules(Kind fault) {
    this.fault = fault;
  }

  /** Migration rules are left out, since each record is read with the schema that wrote it. */
  void check(JsonNode schema) {
    JsonNode rules = schema.path("ruleSet");
    if (List.of("SERVER", "NONE").contains(rules.path("enableAt").asText())) {
      return;
    }
    for (String list : List.of("domainRules", "encodingRules")) {
      for (JsonNode rule : rules.path(list)) {
        // A rule with no mode is taken to apply.
        if (!rule.path("disabled").asBoolean()
            && rule.path("mode").asText(name()).contains(name())) {
          throw new RegistryException(
              fault,
              "The schema has the rule %s of the type %s, and this converter runs no rules. Use Confluent's converter, or set rule.executors._default_.disabled=true to go without them."
                  .formatted(
                      SafeText.quote(rule.path("name").asText()),
                      SafeText.quote(rule.path("type").asText())));
        }
      }
    }
  }
}
