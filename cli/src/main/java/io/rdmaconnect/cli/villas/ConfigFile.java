package io.rdmaconnect.cli.villas;

import io.rdmaconnect.cli.options.TextFiles;
import java.util.Set;
import java.nio.file.Path;
import java.util.Map;
import java.util.List;
import io.rdmaconnect.cli.console.Failure;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
/** Reads a VILLASnode config in either syntax, with its variables and the files that it includes. */
final class ConfigFile {
private static final String INCLUDE = "@include ";
private static final int MAX_INCLUDE_DEPTH = 10;
private static final int MAX_FILES = 1000;
private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]+)}");

/** The variables that are used but not set. Their places keep the text {@code ${NAME}}. */
final Set<String> unset = new TreeSet<>();

private final Path top;
private final Map<String, String> environment;
private int files;

ConfigFile(Path top, Map<String, String> environment) {
this.top = top;
this.environment = environment;
}

JsonNode read() {
return read(top, 0);
}

private JsonNode read(Path file, int depth) {
if (depth > MAX_INCLUDE_DEPTH) {
throw Failure.of(file + " is included more than 10 deep. See whether it includes itself.");
}
if (++files > MAX_FILES) {
throw Failure.of(top + " includes more than 1000 files. Narrow its patterns.");
}
String text = TextFiles.read(file);
return expand(TextFiles.isJson(text) ? TextFiles.parseJson(file, text) : Libconfig.parse(file.toString(), text, name -> settingsIn(name, file, depth)), file, depth);
}

/** A value that is the text {@code @include PATTERN} stands for the content of those files. */
private JsonNode expand(JsonNode value, Path file, int depth) {
if (value.isTextual()) {
return value.asText().startsWith(INCLUDE) ? include(value.asText().substring(INCLUDE.length()).strip(), file, depth) : JsonNodeFactory.instance.textNode(fill(value.asText()));
}
if (value instanceof ObjectNode group) {
group.properties().forEach(each -> each.setValue(expand(each.getValue(), file, depth)));
} else if (value instanceof ArrayNode list) {
for (int i = 0; i < list.size(); i++) {
list.set(i, expand(list.get(i), file, depth));
}
}
return value;
}

private String fill(String text) {
return VARIABLE.matcher(text).replaceAll(variable -> {
String value = environment.get(variable.group(1));
if (value == null) {
unset.add(variable.group(1));
}
return Matcher.quoteReplacement(value == null ? variable.group() : value);
});
}

private ObjectNode settingsIn(String name, Path from, int depth) {
if (include(name, from, depth) instanceof ObjectNode settings) {
return settings;
}
throw Failure.of(from + " includes " + name + ", which holds a list. Include settings.");
}

private JsonNode include(String written, Path from, int depth) {
String pattern = fill(written);
List<Path> found = IncludePattern.find(from, pattern);
if (found.isEmpty()) {
// libconfig looks in the first file's folder, however deep the include is.
found = IncludePattern.find(top, pattern);
}
return found.stream().map(file -> read(file, depth + 1)).reduce(ConfigFile::merge).orElseThrow(() -> Failure.of("%s includes %s: there is no such file. Check the path%s.".formatted(from, pattern, VARIABLE.matcher(pattern).find() ? ", and set its variable" : "")));
}

/** Groups are merged, and lists joined. Of two other values, the later file's holds. */
private static JsonNode merge(JsonNode earlier, JsonNode later) {
if (earlier instanceof ArrayNode list && later instanceof ArrayNode more) {
return list.addAll(more);
}
if (earlier instanceof ObjectNode group && later.isObject()) {
later.properties().forEach(each -> group.set(each.getKey(), each.getValue().isObject() ? merge(group.path(each.getKey()), each.getValue()) : each.getValue()));
return group;
}
return later;
}
}
