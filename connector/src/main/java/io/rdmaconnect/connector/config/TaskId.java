package io.rdmaconnect.connector.config;

/** Names one task of one connector in threads, logs and metrics. */
public record TaskId(String connector, int number) {
  @Override
  public String toString() {
    return connector + "-" + number;
  }
}
