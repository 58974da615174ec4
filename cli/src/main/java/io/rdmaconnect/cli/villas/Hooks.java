package io.rdmaconnect.cli.villas;

import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signal;
import java.util.Set;
import java.util.Optional;
import java.util.List;
import java.util.function.Consumer;
import java.util.Comparator;
import com.fasterxml.jackson.databind.JsonNode;
/** What VILLASnode's hooks do to a list of signals. */
final class Hooks {
/** These change values or times, or drop samples, but leave each signal its type and place. */
private static final Set<String> KEEP_THE_LIST = Set.of("decimate", "digest", "drop", "dump", "ebm", "fix", "frame", "gate", "jitter_calc", "limit_rate", "limit_value", "ma", "pps_ts", "print", "reorder_ts", "restart", "rms", "round", "scale", "shift_seq", "shift_ts", "skip_first", "stats", "ts");
private static final int USUAL_PRIORITY = 99;

private Hooks() {}

/**
 * The signals after these hooks. It is empty if a hook cannot be followed, which the note then names.
 *
 * @param owner the node or path that has them
 */
static Optional<Signals> follow(Signals before, JsonNode hooks, String owner, Consumer<String> note) {
Signals signals = before;
for (JsonNode hook : hooks.valueStream().filter(each -> each.path("enabled").asBoolean(true)).sorted(Comparator.comparingInt(each -> each.path("priority").asInt(USUAL_PRIORITY))).toList()) {
String type = hook.isTextual() ? hook.asText() : hook.path("type").asText();
Optional<Signals> after = type.equals("cast") ? cast(signals, hook) : Optional.of(signals).filter(_ -> KEEP_THE_LIST.contains(type));
if (after.isEmpty()) {
note.accept("The hook %s of %s may change a signal's type or place, and the import cannot follow it. Make the connector's signals list what comes after it.".formatted(type, owner));
return after;
}
signals = after.get();
}
return Optional.of(signals);
}

private static Optional<Signals> cast(Signals before, JsonNode hook) {
List<String> names = hook.has("signals") ? hook.get("signals").valueStream().map(JsonNode::asText).toList() : List.of(hook.path("signal").asText());
Optional<SignalType> type = SignalType.named(hook.path("new_type").asText());
if (!before.list().stream().map(Signal::name).toList().containsAll(names) || (hook.has("new_type") && type.isEmpty())) {
return Optional.empty();
}
List<Signal> after = before.list().stream().map(each -> names.contains(each.name()) ? new Signal(hook.path("new_name").asText(each.name()), type.orElse(each.type()), hook.path("new_unit").asText(each.unit())) : each).toList();
Signals unnamed = Signals.unnamed(after.stream().map(Signal::type).toList());
return Optional.of(unnamed.list().equals(after) ? unnamed : Signals.of(after));
}
}
