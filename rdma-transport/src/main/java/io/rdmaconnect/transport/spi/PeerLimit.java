package io.rdmaconnect.transport.spi;

/** The largest record that one side takes. The origin names what sets the limit. */
public record PeerLimit(long bytes, String origin, String remedy) {
  public static final PeerLimit NONE = new PeerLimit(Long.MAX_VALUE, "", "");

  public String refusal(long recordBytes) {
    return "Cannot send a record of %d bytes: %s is %d bytes. %s"
        .formatted(recordBytes, origin, bytes, remedy);
  }
}
