package io.rdmaconnect.formats.codec;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a list of signals from a file's names, which may be empty, repeated or unprintable. */
public final class FileSignals {
  private static final Set<String> RECORD_FIELDS =
      Set.of("sequence", "origin_ns", "received_ns", "values");

  private FileSignals() {}

  /** A name that is taken gets a number, and a control character becomes a question mark. */
  public static Signals of(List<Signal> given, FileOptions options) {
    Set<String> taken = new HashSet<>(RECORD_FIELDS);
    Map<String, Integer> lastNumbers = new HashMap<>();
    List<Signal> signals = new ArrayList<>();
    for (Signal signal : given) {
      String wanted =
          signal.name().isEmpty() ? "signal" + signals.size() : SafeText.oneLine(signal.name());
      String name = wanted;
      while (!taken.add(name)) {
        name = wanted + "_" + (lastNumbers.merge(wanted, 1, Integer::sum) + 1);
      }
      signals.add(new Signal(name, signal.type(), SafeText.oneLine(signal.unit())));
    }
    given.stream()
        .map(signal -> (signal.name() + " " + signal.unit()).strip())
        .filter(text -> text.contains("\uFFFD") || !SafeText.oneLine(text).equals(text))
        .findFirst()
        .ifPresent(
            text ->
                options.warn(
                    "Names such as %s have characters that cannot be read or shown. If the file is not UTF-8, give --encoding, such as windows-1252 or GBK."
                        .formatted(SafeText.quote(text))));
    return Signals.ofFile(signals);
  }
}
