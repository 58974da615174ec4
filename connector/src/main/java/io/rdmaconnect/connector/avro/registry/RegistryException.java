package io.rdmaconnect.connector.avro.registry;

/** A call to the registry that failed. The message never holds a secret. */
public final class RegistryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What would mend the fault. */
  public enum Kind {
    /** Waiting: no registry answered, or each was overloaded. */
    UNAVAILABLE,
    /** Another config: the URL, the credentials or the trust store is wrong for every call. */
    MISCONFIGURED,
    /** Another schema or id: the registry understood this call, and said no. */
    REFUSED
  }

  private final Kind kind;

  RegistryException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
