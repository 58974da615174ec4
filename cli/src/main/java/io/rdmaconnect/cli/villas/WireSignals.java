package io.rdmaconnect.cli.villas;

import java.util.stream.Stream;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signal;
import java.util.Optional;
import java.util.List;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.cli.console.Failure;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import com.fasterxml.jackson.databind.JsonNode;
/**
 * Works out which signals cross a node's link. Frames carry no types, so a wrong list gives wrong values and no error. Notes are for the user.
 */
record WireSignals(String name, NodeSettings node, JsonNode config, Consumer<String> note) {
/** What the node sends: its own list, or else what its path gives it, after its own hooks. */
Signals sent() {
Optional<Signals> own = listOf(node, "", "out.signals", "signals");
Optional<Signals> fed = fed(own.isPresent());
if (own.isPresent() && fed.isPresent() && !typesOf(own.get()).equals(typesOf(fed.get()))) {
note.accept("Its path gives it %s, which is not the list that it has and that is imported. Check which is sent.".formatted(fed.get()));
}
return orFloats(own.or(() -> fed).or(() -> otherList("out.signals", "in.signals")).map(signals -> follow(signals, hooksOf(node, "out"), name).orElse(signals)));
}

/** What the node receives. Its hooks run only after that. */
Signals received() {
return orFloats(listOf(node, "", "in.signals", "signals").or(() -> otherList("in.signals", "out.signals")));
}

private Optional<Signals> fed(boolean hasOwnList) {
List<VillasPaths.Path> feeding = new VillasPaths(config).feeding(name);
if (feeding.isEmpty()) {
return Optional.empty();
}
VillasPaths.Path path = feeding.getFirst();
if (feeding.size() > 1 || path.in().size() != 1 || !config.path("nodes").has(path.in().getFirst())) {
if (!hasOwnList) {
note.accept("Its values are picked or joined from %s, and the import cannot follow that.".formatted(feeding.stream().flatMap(each -> each.in().stream()).collect(Collectors.joining(", "))));
}
return Optional.empty();
}
String feeder = path.in().getFirst();
var settings = new NodeSettings(config.path("nodes").path(feeder));
Optional<Signals> signals = (hasOwnList ? quietListOf(settings) : listOf(settings, feeder + ".", "in.signals", "signals"))
.flatMap(each -> follow(each, hooksOf(settings, "in"), feeder))
.flatMap(each -> follow(each, path.hooks(), "its path"));
if (signals.isPresent() && !hasOwnList) {
note.accept("Its signals are those of " + feeder + ", which feeds it.");
}
return signals;
}

/** For a list that is only compared, whose faults are no reason to refuse this node. */
private static Optional<Signals> quietListOf(NodeSettings settings) {
try {
return Stream.of("in.signals", "signals").filter(settings::has).findFirst().map(path -> SignalLists.read(settings.peek(path), _ -> {}));
} catch (FormatException e) {
return Optional.empty();
}
}

private Optional<Signals> otherList(String lacking, String other) {
Optional<Signals> signals = listOf(node, "", other);
signals.ifPresent(_ -> note.accept("It has no " + lacking + ", so " + other + " is used."));
return signals;
}

private Optional<Signals> listOf(NodeSettings settings, String prefix, String... paths) {
return Stream.of(paths).filter(settings::has).findFirst().map(path -> {
try {
return SignalLists.read(settings.take(path), part -> note.accept(ConnectorDraft.notCarried(prefix + path + "." + part)));
} catch (FormatException e) {
// Without their types, the values would be read as floats, and so be wrong.
throw Failure.of(prefix + path + ": " + e.getMessage(), e);
}});
}

private Optional<Signals> follow(Signals signals, JsonNode hooks, String owner) {
try {
return Hooks.follow(signals, hooks, owner, note);
} catch (FormatException e) {
throw Failure.of("A cast hook of " + owner + ": " + e.getMessage(), e);
}
}

private static JsonNode hooksOf(NodeSettings settings, String direction) {
return settings.peek(settings.has(direction + ".hooks") ? direction + ".hooks" : "hooks");
}

private Signals orFloats(Optional<Signals> signals) {
if (signals.filter(Signals::isDeclared).isEmpty()) {
note.accept("It has no list of signals, so every value is taken as a float. If any is not, set the connector's signals.");
}
return signals.orElse(Signals.UNDECLARED);
}

private static List<SignalType> typesOf(Signals signals) {
return signals.list().stream().map(Signal::type).toList();
}
}
