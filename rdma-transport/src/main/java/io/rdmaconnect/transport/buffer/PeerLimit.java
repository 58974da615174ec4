package io.rdmaconnect.transport.buffer;

/**
 * The largest record that one side takes.
 *
 * @param origin what sets the limit, as the subject of a sentence
 */
public record PeerLimit(long bytes, String origin, String remedy) {
  static final PeerLimit NONE = new PeerLimit(Long.MAX_VALUE, "", "");

  public String refusal(long recordBytes) {
    return "Cannot send a record of %d bytes: %s is %d bytes. %s"
        .formatted(recordBytes, origin, bytes, remedy);
  }
}
