package io.rdmaconnect.connector.avro;

/**
 * Ends a task at a record that is not at fault. It is an Error because, with {@code
 * errors.tolerance=all}, Connect answers any Exception from a converter by skipping the record and
 * committing past it.
 */
final class RecordHeldError extends Error {
  private static final long serialVersionUID = 1;

  RecordHeldError(String cause) {
    super(cause + " The task ends here, and no record is skipped.");
  }
}
