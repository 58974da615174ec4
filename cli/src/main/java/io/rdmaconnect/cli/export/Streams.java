package io.rdmaconnect.cli.export;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.recording.Recording;
import io.rdmaconnect.cli.recording.Track;
import io.rdmaconnect.cli.recording.Window;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The streams of an export, each with one list of signals. Several runs may be of one stream. */
final class Streams {
  /** The run's name is empty if it has none. */
  record Stream(String name, Signals signals, String runName) {}

  final List<Stream> list = new ArrayList<>();
  final Window window;
  private final Map<Track, Integer> indexes = new HashMap<>();
  private final @Nullable Signals[] checked;
  private @Nullable Track lastTrack;
  private int index;

  Streams(Recording recording) {
    window = recording.window();
    for (Track track : recording.tracks()) {
      RunRecord record = track.run().record();
      if (list.isEmpty() || !list.getLast().name().equals(track.run().stream())) {
        list.add(
            new Stream(
                track.run().stream(),
                track.signals(),
                record == null ? "" : record.identity().name()));
      }
      indexes.put(track, list.size() - 1);
    }
    checked = new Signals[list.size()];
  }

  Streams(List<Stream> streams, Window window) {
    list.addAll(streams);
    checked = new Signals[list.size()];
    this.window = window;
  }

  /** The stream of the track's current sample, which must have that stream's signals. */
  @SuppressWarnings("ReferenceEquality") // Nearly every sample has the very list of the one before.
  int indexOf(Track track) {
    if (track != lastTrack) {
      lastTrack = track;
      index = Objects.requireNonNull(indexes.get(track));
    }
    Signals signals = track.current().signals();
    if (checked[index] != signals && !signals.equals(list.get(index).signals())) {
      throw Failure.of(
          "The signals of %s change at %s, and a file has one list of them. Export the two parts apart, with --to and --from."
              .formatted(SafeText.quote(list.get(index).name()), window.describe(track.time())));
    }
    checked[index] = signals;
    return index;
  }

  /** A signal's name, with its stream's before it if there are several. */
  String qualify(Stream stream, String name) {
    return list.size() > 1 ? stream.name() + "." + name : name;
  }
}
