package io.rdmaconnect.connector.avro.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** The headers that tell a registry who calls. Its text never shows them. */
public final class Credentials {
  /** Whatever user and password each URL holds, which may be none. */
  public static final Credentials FROM_URL = new Credentials(Map.of());

  private static final String AUTHORIZATION = "Authorization";

  private final Map<String, String> headers;

  private Credentials(Map<String, String> headers) {
    this.headers = headers;
  }

  public static Credentials basic(String userColonPassword) {
    if (!userColonPassword.contains(":")) {
      throw new IllegalArgumentException("Write it as user:password.");
    }
    return FROM_URL.with(AUTHORIZATION, basicHeader(userColonPassword));
  }

  public static Credentials bearer(String token) {
    return FROM_URL.with(AUTHORIZATION, "Bearer " + token.strip());
  }

  /** The same with one more header. */
  public Credentials with(String header, String value) {
    // The HTTP client would refuse it too, but with the value in its message.
    if (!value.matches("[ -~]*")) {
      throw new IllegalArgumentException(
          "It may hold only printable ASCII characters, on one line.");
    }
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new Credentials(more);
  }

  private static String basicHeader(String userInfo) {
    return "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
  }

  Map<String, String> headersFor(RegistryUrl url) {
    Map<String, String> all = new HashMap<>(headers);
    url.userInfo().ifPresent(userInfo -> all.putIfAbsent(AUTHORIZATION, basicHeader(userInfo)));
    return all;
  }

  /** A server's text with these secrets taken out, in case it repeats what it was sent. */
  String hideIn(String text, RegistryUrl url) {
    String header = headersFor(url).get(AUTHORIZATION);
    if (header == null) {
      return text;
    }
    String secret = header.substring(header.indexOf(' ') + 1);
    String hidden = secret.isEmpty() ? text : text.replace(secret, "[hidden]");
    if (header.startsWith("Basic ")) {
      String userInfo = new String(Base64.getDecoder().decode(secret), UTF_8);
      String password = userInfo.substring(userInfo.indexOf(':') + 1);
      return password.isEmpty() ? hidden : hidden.replace(password, "[hidden]");
    }
    return hidden;
  }

  @Override
  public String toString() {
    return "[hidden]";
  }
}
