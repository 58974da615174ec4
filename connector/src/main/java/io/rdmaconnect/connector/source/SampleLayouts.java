package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Description;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the layout of a peer's samples from the source's {@code signals} and the peer's own. */
final class SampleLayouts {
  private static final int[] IN_PLACE = {};
  private static final String USE_PEERS = "Make the two the same, or set signals=peer.";

  /** A signal's schema, here and in a converter's cache, which never forgets one in time. */
  private static final int SIGNAL_HEAP_BYTES = 2048;

  private static final int LEAST_COST = 16;

  private final FormatSettings own;
  private final boolean takesPeersFormat;
  private final ValueConverter converter;
  private final boolean writesBlocks;
  private final SampleLayout plain;
  private final Map<Integer, RecordShape> floatBlocks = new HashMap<>();
  private final Map<Description, SampleLayout> known = new HashMap<>();
  private long signalsLeft =
      Math.max(Sample.MAX_VALUES + 8192, Runtime.getRuntime().maxMemory() / 4 / SIGNAL_HEAP_BYTES);

  SampleLayouts(SourceConfig config, ValueConverter converter) {
    own = config.format();
    takesPeersFormat = own.takesPeersSignals() && !config.namesFormat();
    this.converter = converter;
    writesBlocks = config.writesBlocks();
    plain = layout(own, own.signals(), IN_PLACE);
  }

  private SampleLayout layout(FormatSettings onLink, Signals signals, int[] places) {
    if (writesBlocks && !signals.isDeclared()) {
      return new SampleLayout(onLink, signals, places, this::blockOfFloats);
    }
    RecordShape shape =
        writesBlocks
            ? new RecordShape.Columns(signals, converter)
            : new RecordShape.Rows(signals, converter);
    return new SampleLayout(onLink, signals, places, _ -> shape);
  }

  /** With no list of signals, each number of values needs a schema of its own. */
  private RecordShape blockOfFloats(int values) {
    RecordShape shape = floatBlocks.get(values);
    if (shape == null) {
      long cost = Math.max(LEAST_COST, values);
      checkRoom(cost);
      Signals floats = Signals.unnamed(Collections.nCopies(values, SignalType.FLOAT));
      shape = new RecordShape.Columns(floats, converter);
      signalsLeft -= cost;
      floatBlocks.put(values, shape);
    }
    return shape;
  }

  private void checkRoom(long cost) {
    if (cost > signalsLeft) {
      throw new FormatException(
          "This task has been told of as many signals as its worker's heap has room for. Restart the task, or raise the heap.");
    }
  }

  /** Throws a {@link FormatException} with the reason if the source cannot take such samples. */
  SampleLayout of(@Nullable Description given) {
    boolean saysNothing = given == null || (given.format().isEmpty() && given.signals().isEmpty());
    // A file with no header may hold values of any type, which would all be stored as floats.
    if (given == null
        || saysNothing
        || (own.takesPeersSignals() && given.namesOnly() && given.signals().isEmpty())) {
      if (own.takesPeersSignals()) {
        throw new FormatException(
            "The source has signals=peer, and this sender does not describe its signals. Give them"
                + " (--signals, or rdmc_options.signals), or list them in the source's signals.");
      }
      return plain;
    }
    Description shape = Description.of(given.format(), given.formatOptions(), given.signals());
    shape = given.namesOnly() ? shape.withNamesOnly() : shape;
    SampleLayout layout = known.get(shape);
    if (layout == null) {
      Signals theirs = parse(shape.signals());
      long cost =
          Math.max(
              LEAST_COST,
              theirs.size() / (theirs.isFloatArray() && !writesBlocks ? 16 : 1)
                  + (shape.signals().length() + shape.formatOptions().toString().length()) / 256);
      checkRoom(cost);
      layout = match(shape, theirs);
      signalsLeft -= cost;
      known.put(shape, layout);
    }
    return layout;
  }

  private static Signals parse(String signals) {
    try {
      return Signals.parse(signals);
    } catch (FormatException e) {
      throw e.at("The sender's signals");
    }
  }

  private SampleLayout match(Description peer, Signals theirs) {
    if (takesPeersFormat && !peer.format().isEmpty()) {
      FormatSettings format =
          FormatSettings.of(peer.format(), peer.formatOptions()).withSignals(theirs);
      return layout(format, theirs, IN_PLACE);
    }
    if (!peer.format().isEmpty() && !peer.format().equalsIgnoreCase(own.format())) {
      throw new FormatException(
          "The sender's format is %s, and the source's is %s. Make the two the same, or set signals=peer and no format."
              .formatted(SafeText.quote(peer.format()), own.format()));
    }
    if (own.takesPeersSignals()) {
      return layout(own.withSignals(theirs), theirs, IN_PLACE);
    }
    if (own.signals().isDeclared()) {
      return theirs.isDeclared() ? matchList(theirs, peer.namesOnly()) : plain;
    }
    for (Signal signal : theirs.list()) {
      if (signal.type() != SignalType.FLOAT) {
        throw new FormatException(
            "The sender's signal %s is of the type %s, and the source reads only floats. Set signals=peer on the source."
                .formatted(SafeText.quote(signal.name()), signal.type().word()));
      }
    }
    return plain;
  }

  private SampleLayout matchList(Signals theirs, boolean namesOnly) {
    Signals ours = own.signals();
    if (theirs.size() != ours.size()) {
      throw new FormatException(
          "The sender has %d signals, but the source's signals lists %d. %s"
              .formatted(theirs.size(), ours.size(), USE_PEERS));
    }
    int[] places = places(ours, theirs);
    List<Signal> onLink = new ArrayList<>(ours.list());
    for (int i = 0; i < places.length; i++) {
      if (!namesOnly && theirs.type(places[i]) != ours.type(i)) {
        throw new FormatException(
            "The sender's signal %s is of the type %s, but the source's signals says %s. %s"
                .formatted(
                    SafeText.quote(theirs.name(places[i])),
                    theirs.type(places[i]).word(),
                    ours.type(i).word(),
                    USE_PEERS));
      }
      onLink.set(places[i], ours.list().get(i));
    }
    return onLink.equals(ours.list())
        ? plain
        : layout(own.withSignals(Signals.of(onLink)), ours, places);
  }

  /** Goes by name if the two lists have the same names, and by place if no name says otherwise. */
  private static int[] places(Signals ours, Signals theirs) {
    int[] byPlace = IntStream.range(0, ours.size()).toArray();
    if (!ours.isNamed() || !theirs.isNamed()) {
      return byPlace;
    }
    Map<String, Integer> index = new HashMap<>();
    IntStream.of(byPlace).forEach(place -> index.put(theirs.name(place), place));
    int[] byName = IntStream.of(byPlace).map(i -> index.getOrDefault(ours.name(i), -1)).toArray();
    if (IntStream.of(byName).allMatch(place -> place >= 0)) {
      return byName;
    }
    for (int i : byPlace) {
      if (byName[i] >= 0 && byName[i] != i) {
        throw new FormatException(
            "%s is signal %d of the sender and signal %d of the source, and their other names differ. %s"
                .formatted(SafeText.quote(ours.name(i)), byName[i], i, USE_PEERS));
      }
    }
    return byPlace;
  }
}
