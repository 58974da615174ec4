package io.rdmaconnect.connector.avro.registry;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A registry's base URL, with the credentials that it may hold kept out of its text. */
public final class RegistryUrl {
  private final String base;
  private final @Nullable String userInfo;

  private RegistryUrl(String base, @Nullable String userInfo) {
    this.base = base;
    this.userInfo = userInfo;
  }

  /** Reads one URL or several, between commas. */
  public static List<RegistryUrl> parseList(String text) {
    return Stream.of(text.split(",", -1)).map(RegistryUrl::parse).toList();
  }

  /**
   * Reads {@code http[s]://[user:password@]host[:port][/path]}.
   *
   * @throws IllegalArgumentException that does not repeat the text, as it may hold a password
   */
  private static RegistryUrl parse(String text) {
    URI uri;
    try {
      uri = new URI(text.strip());
    } catch (URISyntaxException notAUrl) {
      throw malformed();
    }
    String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
    if (!(scheme.equals("http") || scheme.equals("https"))
        || uri.getHost() == null
        || uri.getPort() > 65_535
        || uri.getRawQuery() != null
        || uri.getRawFragment() != null
        || uri.getRawPath().contains("@")) {
      throw malformed();
    }
    String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
    return new RegistryUrl(
        scheme + "://" + uri.getHost() + port + uri.getRawPath().replaceFirst("/+$", ""),
        uri.getUserInfo());
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "Write each URL as http://host:8081 or https://host/path. A host name has no underscore, and special characters in a password are percent-encoded.");
  }

  Optional<String> userInfo() {
    return Optional.ofNullable(userInfo);
  }

  URI resolve(String path) {
    return URI.create(base + path);
  }

  @Override
  public String toString() {
    return base;
  }
}
