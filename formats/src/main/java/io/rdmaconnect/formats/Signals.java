package io.rdmaconnect.formats;

import io.rdmaconnect.common.SafeText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each value of a sample means: the {@code signals} key, parsed. */
public final class Signals {
  /** No list: all floats, as many as a message holds. */
  public static final Signals UNDECLARED = new Signals(List.of(), false);

  private static final Set<String> RESERVED =
      Set.of("sequence", "origin_ns", "received_ns", "values");

  private final List<Signal> list;
  private final SignalType[] types;
  private final boolean named;

  /** The types as a {@link Sample} holds them. */
  final byte[] typeCodes;

  private Signals(List<Signal> list, boolean named) {
    if (list.size() > Sample.MAX_VALUES) {
      throw SignalSyntax.tooMany();
    }
    this.list = List.copyOf(list);
    this.types = list.stream().map(Signal::type).toArray(SignalType[]::new);
    this.named = named;
    typeCodes = new byte[types.length];
    for (int i = 0; i < types.length; i++) {
      typeCodes[i] = Sample.codeOf(types[i]);
    }
  }

  /**
   * Reads {@code 3f2i1b} or a list of {@code name:type[:unit]}. Blank text is {@link #UNDECLARED}.
   *
   * @throws FormatException if the text is neither
   */
  public static Signals parse(String text) {
    return SignalSyntax.parse(text);
  }

  /**
   * Signals with names of their own.
   *
   * @throws FormatException if a name is empty, repeated, or that of a record's own field
   */
  public static Signals of(List<Signal> signals) {
    Set<String> seen = new HashSet<>();
    for (Signal signal : signals) {
      String name = SafeText.quote(signal.name());
      if (signal.name().isEmpty()) {
        throw new FormatException("A signal has no name. Write each as name:type[:unit].");
      }
      if (RESERVED.contains(signal.name())) {
        throw new FormatException(
            "A signal cannot be named " + name + ", which is a record's own field. Rename it.");
      }
      if (!seen.add(signal.name())) {
        throw new FormatException("Two signals are named " + name + ". Rename one.");
      }
    }
    return new Signals(signals, !signals.isEmpty());
  }

  /**
   * The signals that a file names. Its names are no use, and so left out, if they are the default
   * ones or if {@link #of} would refuse them.
   */
  public static Signals ofFile(List<Signal> signals) {
    Signals unnamed = unnamed(signals.stream().map(Signal::type).limit(Sample.MAX_VALUES).toList());
    try {
      return unnamed.list.equals(signals) ? unnamed : of(signals);
    } catch (FormatException unusable) {
      return unnamed;
    }
  }

  /** Signals called {@code signal0}, {@code signal1} and so on. */
  public static Signals unnamed(List<SignalType> types) {
    List<Signal> list = new ArrayList<>();
    for (SignalType type : types) {
      list.add(new Signal(defaultName(list.size()), type, ""));
    }
    return new Signals(list, false);
  }

  private static String defaultName(int index) {
    return "signal" + index;
  }

  public boolean isDeclared() {
    return types.length > 0;
  }

  /** Whether the user gave the names. */
  public boolean isNamed() {
    return named;
  }

  /** Whether a record holds these as one array, {@code values}: they are unnamed floats. */
  public boolean isFloatArray() {
    return !named && Arrays.stream(types).allMatch(type -> type == SignalType.FLOAT);
  }

  /** The number of signals, or 0 if undeclared. */
  public int size() {
    return types.length;
  }

  public List<Signal> list() {
    return list;
  }

  /** The type at an index: float past the end of the list. */
  public SignalType type(int index) {
    return index < types.length ? types[index] : SignalType.FLOAT;
  }

  /** The name at an index: {@code signalN} past the end of the list. */
  public String name(int index) {
    return index < types.length ? list.get(index).name() : defaultName(index);
  }

  /** Refuses a number of values that differs from the declared one. */
  public void checkCount(int values) {
    if (isDeclared() && values != types.length) {
      throw new FormatException(
          "The sample has %d values, but signals lists %d. Make signals match the sender's list."
              .formatted(values, types.length));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Signals that && named == that.named && list.equals(that.list));
  }

  @Override
  public int hashCode() {
    return list.hashCode();
  }

  /** The text that {@link #parse} reads back. */
  @Override
  public String toString() {
    return SignalSyntax.print(this);
  }
}
