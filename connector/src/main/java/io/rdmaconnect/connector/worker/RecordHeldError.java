package io.rdmaconnect.connector.worker;

/**
 * Fails a task from within a converter, when the record itself is not at fault. With {@code
 * errors.tolerance=all}, any Exception would make the worker skip the record and commit past it.
 *
 * <p>Assumes that the worker's error handling catches only Exceptions, and that after an Error it
 * marks the task FAILED, stops it, and commits no offset of the record.
 */
public final class RecordHeldError extends Error {
  private static final long serialVersionUID = 1;

  public RecordHeldError(String cause) {
    super(cause + " The task ends here, and no record is skipped.");
  }
}
