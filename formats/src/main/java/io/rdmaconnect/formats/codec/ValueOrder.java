package io.rdmaconnect.formats.codec;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Puts values that came with names, as columns or fields, in the order of the signals. */
public final class ValueOrder {
  private final Signals signals;
  private final Sample scratch = new Sample();
  private List<String> names = List.of();

  /** Where each signal's value stands, or empty if all are in place. */
  private int[] order = {};

  private int[] signalOfPlace = {};

  public ValueOrder(Signals signals) {
    this.signals = signals;
  }

  /** Goes by name if every signal is there, and by place if no name says otherwise. */
  public void learn(List<String> given) {
    if (given.equals(names)) {
      return;
    }
    Map<String, Integer> exact = new HashMap<>();
    Map<String, Integer> anyCase = new HashMap<>();
    for (int i = 0; i < given.size(); i++) {
      exact.putIfAbsent(given.get(i), i);
      anyCase.putIfAbsent(given.get(i).toLowerCase(Locale.ROOT), i);
    }
    int[] places = new int[signals.isDeclared() ? signals.size() : given.size()];
    int moved = -1;
    for (int i = 0; i < places.length; i++) {
      String name = signals.name(i);
      places[i] = exact.getOrDefault(name, anyCase.getOrDefault(name.toLowerCase(Locale.ROOT), -1));
      moved = places[i] >= 0 && places[i] != i ? i : moved;
    }
    boolean allThere =
        given.size() == places.length
            && Arrays.stream(places).filter(place -> place >= 0).distinct().count()
                == places.length;
    if (moved >= 0 && !allThere && signals.isNamed()) {
      throw new FormatException(
          "%s is value %d here and value %d in signals, and the other names differ. Make the two lists the same."
              .formatted(SafeText.quote(signals.name(moved)), places[moved], moved));
    }
    order = moved >= 0 && allThere ? places : new int[0];
    signalOfPlace = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      signalOfPlace[order[i]] = i;
    }
    names = List.copyOf(given);
  }

  /** The index of the signal whose value comes at this place. */
  public int signalAt(int place) {
    return place < signalOfPlace.length ? signalOfPlace[place] : place;
  }

  /** The signals that were learnt, in the order that {@link #apply} gives. */
  public Signals ordered(Signals given) {
    return order.length == 0 || order.length != given.size()
        ? given
        : Signals.ofFile(Arrays.stream(order).mapToObj(given.list()::get).toList());
  }

  public void apply(Sample sample) {
    if (order.length == 0) {
      return;
    }
    if (order.length != sample.size()) {
      throw new FormatException(
          "It has %d values for %d names. Give each name a value."
              .formatted(sample.size(), order.length));
    }
    scratch.copyFrom(sample);
    sample.clearValues();
    for (int place : order) {
      sample.add(scratch.type(place), scratch.bitsAs(scratch.type(place), place));
    }
  }
}
