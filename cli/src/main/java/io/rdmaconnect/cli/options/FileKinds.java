package io.rdmaconnect.cli.options;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** What a file's name says of its format. */
public final class FileKinds {
  private FileKinds() {}

  /** In lower case, and empty if the name has none. */
  public static String extensionOf(Path file) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
  }

  public static Optional<String> formatOf(Path file) {
    String extension = extensionOf(file);
    return switch (extension) {
      case "csv", "tsv", "json", "jsonl", "avro" -> Optional.of(extension);
      case "dat" -> Optional.of("villas.human");
      default -> Optional.empty();
    };
  }
}
