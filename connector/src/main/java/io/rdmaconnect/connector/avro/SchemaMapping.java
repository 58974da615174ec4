package io.rdmaconnect.connector.avro;

/** How Connect's schemas and Avro's stand for each other. Samples have the same bytes in both. */
enum SchemaMapping {
  /** Stays as released, since existing subjects hold its texts. */
  BASIC,
  /** Follows Confluent's converter in the cases where the two differ. */
  CONFLUENT
}
