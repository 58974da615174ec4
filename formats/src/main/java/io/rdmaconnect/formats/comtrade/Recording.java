package io.rdmaconnect.formats.comtrade;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.ColumnChoice;
import io.rdmaconnect.formats.codec.FileSignals;
import io.rdmaconnect.formats.codec.ValueOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns a recording's rows into samples of the channels that the user wants. */
final class Recording {
  private final Config config;
  private final Rows rows;
  private final Signals signals;
  private final FileOptions options;
  private final SampleTimes times;
  private final List<Signal> channels = new ArrayList<>();
  private final List<Integer> chosen;
  private final ValueOrder order;
  private long count;
  private long lastNumber;
  private boolean hasEnded;
  private boolean warnedOfNumbers;
  private boolean warnedOfMissing;

  Recording(Config config, Rows rows, Signals signals, FileOptions options) {
    this.config = config;
    this.rows = rows;
    this.signals = signals;
    this.options = options;
    times = new SampleTimes(config, options);
    config.analog().forEach(it -> channels.add(new Signal(it.name(), SignalType.FLOAT, it.unit())));
    config.status().forEach(name -> channels.add(new Signal(name, SignalType.BOOLEAN, "")));
    List<String> names = channels.stream().map(Signal::name).toList();
    chosen =
        options.columns().isEmpty()
            ? namedIn(signals, names)
            : ColumnChoice.find(FileOptions.COLUMNS, options.columns(), names);
    order = new ValueOrder(signals);
    if (signals.isNamed()) {
      order.learn(chosen.stream().map(names::get).toList());
    }
  }

  /** The channels that the signals name if all of them are there, and else every channel. */
  private static List<Integer> namedIn(Signals signals, List<String> names) {
    Set<String> wanted =
        signals.list().stream().map(signal -> lower(signal.name())).collect(Collectors.toSet());
    boolean allThere =
        signals.isNamed()
            && names.stream().map(Recording::lower).collect(Collectors.toSet()).containsAll(wanted);
    return IntStream.range(0, names.size())
        .filter(channel -> !allThere || wanted.contains(lower(names.get(channel))))
        .boxed()
        .toList();
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  Signals signals() {
    return order.ordered(FileSignals.of(chosen.stream().map(channels::get).toList(), options));
  }

  boolean read(Sample into) throws IOException {
    hasEnded = hasEnded || !advance();
    if (hasEnded) {
      return false;
    }
    checkNumber();
    into.setSequence(count++).setOriginNanos(times.next(count, rows.timestamp()));
    for (int channel : chosen) {
      if (channel < config.analog().size()) {
        into.addFloat(analog(channel));
      } else {
        into.addBoolean(rows.status(channel - config.analog().size()));
      }
    }
    order.apply(into);
    if (signals.isDeclared()) {
      into.conformTo(signals);
    }
    return true;
  }

  private boolean advance() throws IOException {
    if (count > 0 && count == config.samples()) {
      if (rows.hasMore()) {
        options.warn(
            "The data goes on past the %d samples that the .cfg counts, and the rest is not read. To read it, raise that count."
                .formatted(count));
      }
      return false;
    }
    boolean found = rows.advance();
    if (!found && count < config.samples()) {
      throw new FormatException(
          "The data ends after %d samples, and the .cfg counts %d. Check that it is whole, and belongs to this .cfg."
              .formatted(count, config.samples()));
    }
    return found;
  }

  /** Binary rows have no other mark by which to tell that they are cut in the right places. */
  private void checkNumber() {
    long number = rows.number();
    if (count > 0 && number != lastNumber + 1 && !warnedOfNumbers) {
      warnedOfNumbers = true;
      options.warn(
          "%s has the number %d after %d. Rows may be lost, or the data may belong to another .cfg."
              .formatted(rows.position(), number, lastNumber));
    }
    lastNumber = number;
  }

  private double analog(int channel) {
    double stored = rows.analog(channel);
    if (Double.isNaN(stored) && !warnedOfMissing) {
      warnedOfMissing = true;
      options.warn(
          "Some values are marked as missing, and are read as NaN. The first is in %s, in sample %d."
              .formatted(SafeText.quote(channels.get(channel).name()), count));
    }
    return config.analog().get(channel).scale(stored);
  }
}
