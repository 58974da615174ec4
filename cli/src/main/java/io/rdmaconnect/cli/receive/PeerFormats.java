package io.rdmaconnect.cli.receive;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Description;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds how to read a peer's messages: as it describes them, unless the user has said otherwise.
 */
final class PeerFormats {
  private static final int MAX_KNOWN = 256;
  private static final String REMEDY = "Leave it out, and the peer's is used.";

  /** The codec is null if the messages are taken as bytes. */
  record Layout(@Nullable SampleCodec codec, Signals signals) {
    static Layout of(FormatSettings format) {
      return new Layout(format.hasCodec() ? format.newCodec() : null, format.signals());
    }
  }

  private final FormatSettings own;
  private final boolean namesFormat;
  private final Layout plain;
  private final IdentityHashMap<Description, Layout> known = new IdentityHashMap<>();

  PeerFormats(FormatSettings own, boolean namesFormat) {
    this.own = own;
    this.namesFormat = namesFormat;
    plain = Layout.of(own);
  }

  /** Throws a {@link FormatException} if the options contradict the description. */
  Layout of(@Nullable Description given) {
    if (given == null
        || !own.hasCodec()
        || (given.format().isEmpty() && given.signals().isEmpty())) {
      return plain;
    }
    if (known.size() >= MAX_KNOWN) {
      known.clear();
    }
    return known.computeIfAbsent(given, this::match);
  }

  private Layout match(Description peer) {
    boolean isSameFormat = peer.format().isEmpty() || peer.format().equalsIgnoreCase(own.format());
    if (namesFormat && !isSameFormat) {
      throw new FormatException(
          "The sender's format is %s, and receive has --format %s. %s"
              .formatted(SafeText.quote(peer.format()), own.format(), REMEDY));
    }
    FormatSettings format =
        namesFormat || peer.format().isEmpty()
            ? own
            : FormatSettings.of(peer.format(), peer.formatOptions());
    Signals theirs = Signals.parse(peer.signals());
    Signals ours = own.signals();
    if (!ours.isDeclared()) {
      return Layout.of(format.withSignals(theirs));
    }
    boolean differs =
        ours.size() != theirs.size()
            || (!peer.namesOnly()
                && IntStream.range(0, ours.size()).anyMatch(i -> ours.type(i) != theirs.type(i)));
    if (theirs.isDeclared() && (differs || isReordered(ours, theirs))) {
      throw new FormatException(
          "The sender's signals are %s, and receive has --signals %s. %s"
              .formatted(SafeText.quote(peer.signals()), SafeText.quote(ours.toString()), REMEDY));
    }
    return Layout.of(format.withSignals(ours));
  }

  private static boolean isReordered(Signals ours, Signals theirs) {
    List<String> own = ours.list().stream().map(Signal::name).toList();
    List<String> other = theirs.list().stream().map(Signal::name).toList();
    return !own.equals(other) && Set.copyOf(own).equals(Set.copyOf(other));
  }
}
