package io.rdmaconnect.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.cli.recording.Track;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.OutboundRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Encodes each stream's samples in the link's format, with the stream's name as their key. */
final class StreamEncoders {
  private final FormatSettings format;
  private final boolean hasSeveral;
  private final Map<String, Encoder> encoders = new LinkedHashMap<>();
  private final ByteSink bytes = new ByteSink();
  private final Sample picked = new Sample();

  /** The places are those of the link's signals among the recorded ones. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Encoder(
      Signals recorded,
      List<Integer> places,
      SampleCodec codec,
      Description description,
      byte[] key) {}

  StreamEncoders(List<Track> tracks, FormatSettings format) {
    this.format = format;
    hasSeveral = tracks.stream().map(track -> track.run().stream()).distinct().count() > 1;
    tracks.forEach(
        track ->
            encoders.computeIfAbsent(
                track.run().stream(), stream -> encoder(stream, track.signals())));
  }

  /** One for each stream. */
  List<Description> descriptions() {
    return encoders.values().stream().map(Encoder::description).toList();
  }

  OutboundRecord encode(Track track) {
    String stream = track.run().stream();
    Encoder encoder = Objects.requireNonNull(encoders.get(stream));
    if (!encoder.recorded().equals(track.current().signals())) {
      // The peer was told of each stream's signals when it connected.
      if (!format.signals().isNamed()) {
        throw new FormatException(
            "The signals of %s change in this window. Replay the parts apart, or name those that both have with --signals."
                .formatted(SafeText.quote(stream)));
      }
      encoder = encoder(stream, track.current().signals());
      encoders.put(stream, encoder);
    }
    Sample sample = track.current().sample();
    picked.copyFrom(sample).clearValues();
    encoder
        .places()
        .forEach(place -> picked.add(sample.type(place), sample.bitsAs(sample.type(place), place)));
    encoder.codec().encode(picked, bytes.clear());
    return new OutboundRecord()
        .key(encoder.key())
        .value(Arrays.copyOf(bytes.array(), bytes.size()))
        .timestampNanos(sample.originNanos())
        .description(encoder.description());
  }

  private Encoder encoder(String stream, Signals recorded) {
    FormatSettings onLink = format.signals().isDeclared() ? format : format.withSignals(recorded);
    Description description =
        Description.of(onLink.format(), onLink.options(), onLink.signals().toString());
    return new Encoder(
        recorded,
        places(stream, recorded, onLink.signals()),
        onLink.newCodec(),
        hasSeveral ? description.forKey(stream) : description,
        stream.getBytes(UTF_8));
  }

  /**
   * Names in {@code --signals} choose and order the recorded signals. A list with none goes by
   * place.
   */
  private static List<Integer> places(String stream, Signals recorded, Signals wanted) {
    if (!wanted.isNamed() || !recorded.isNamed()) {
      return IntStream.range(0, recorded.size()).boxed().toList();
    }
    Map<String, Integer> index = new HashMap<>();
    recorded.list().forEach(signal -> index.put(signal.name(), index.size()));
    List<Integer> places = new ArrayList<>();
    for (Signal signal : wanted.list()) {
      Integer place = index.get(signal.name());
      if (place == null) {
        throw new FormatException(
            "%s has no signal %s. Make --signals a choice of %s."
                .formatted(
                    SafeText.quote(stream),
                    SafeText.quote(signal.name()),
                    SafeText.shorten(recorded.toString(), 300)));
      }
      places.add(place);
    }
    return places;
  }
}
