package io.rdmaconnect.connector.avro.registry;

import java.util.List;

/**
 * An Avro schema as the registry holds it.
 *
 * @param id its id, or 0 if it was fetched by a GUID
 * @param references the schemas whose names it uses, each after those that it uses in turn
 */
public record RegisteredSchema(int id, String text, List<String> references) {}
