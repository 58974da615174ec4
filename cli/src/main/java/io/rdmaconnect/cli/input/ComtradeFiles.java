package io.rdmaconnect.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rdmaconnect.cli.options.FileKinds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the other file of a recording. Recorders write the extensions in either case. */
final class ComtradeFiles {
  private static final Pattern CHANNEL_COUNTS = Pattern.compile("(?i)\\d *, *\\d+ *A *, *\\d+ *D");

  private ComtradeFiles() {}

  /** A {@code .dat} is villas.human, unless the {@code .cfg} of a recording lies beside it. */
  static boolean isRecording(Path file) {
    return switch (FileKinds.extensionOf(file)) {
      case "cfg", "cff" -> true;
      case "dat" -> beside(file, "cfg").filter(ComtradeFiles::countsChannels).isPresent();
      default -> false;
    };
  }

  private static boolean countsChannels(Path config) {
    try (InputStream in = Files.newInputStream(config)) {
      return CHANNEL_COUNTS.matcher(new String(in.readNBytes(1024), ISO_8859_1)).find();
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** The file with the same name and this extension, if there is one. */
  static Optional<Path> beside(Path file, String extension) {
    String name = String.valueOf(file.getFileName());
    String stem = name.contains(".") ? name.substring(0, name.lastIndexOf('.')) : name;
    List<String> cases = List.of(extension, extension.toUpperCase(Locale.ROOT));
    boolean isUpper = !name.isEmpty() && Character.isUpperCase(name.charAt(name.length() - 1));
    return (isUpper ? cases.reversed() : cases)
        .stream()
            .map(each -> file.resolveSibling(stem + "." + each))
            .filter(Files::isRegularFile)
            .findFirst();
  }
}
