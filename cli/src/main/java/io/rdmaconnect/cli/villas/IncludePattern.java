package io.rdmaconnect.cli.villas;

import java.nio.file.Path;
import java.util.List;
import java.io.IOException;
import java.nio.file.Files;
import io.rdmaconnect.cli.console.Failure;
import java.util.ArrayList;
import java.nio.file.DirectoryStream;
/** Finds the files that an include names, with the shell's wildcards in any part of its path. */
final class IncludePattern {
private IncludePattern() {}

/** The files in order of their names. A relative pattern starts in the including file's folder. */
static List<Path> find(Path including, String pattern) {
try {
Path whole = including.resolveSibling(pattern);
if (Files.exists(whole)) {
return List.of(whole);
}
Path parts = Path.of(pattern);
List<Path> found = List.of(parts.isAbsolute() ? Path.of("/") : including.toAbsolutePath().resolveSibling(""));
for (Path part : parts) {
List<Path> next = new ArrayList<>();
for (Path folder : found) {
next.addAll(matches(folder, part.toString()));
}
found = next;
}
return found.stream().filter(Files::isRegularFile).sorted().toList();
} catch (IllegalArgumentException e) {
throw Failure.of(including + " includes " + pattern + ", which is no file's name or pattern.", e);
} catch (IOException e) {
throw Failure.cannot("list the files of " + pattern, e);
}
}

private static List<Path> matches(Path folder, String part) throws IOException {
if (!Files.isDirectory(folder)) {
return List.of();
}
if (!part.matches(".*[*?\\[].*")) {
return List.of(folder.resolve(part));
}
List<Path> matches = new ArrayList<>();
try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, part)) {
entries.forEach(matches::add);
}
// As in a shell, a wildcard passes over hidden files, such as an editor's.
matches.removeIf(each -> String.valueOf(each.getFileName()).startsWith(".") && !part.startsWith("."));
return matches;
}
}
