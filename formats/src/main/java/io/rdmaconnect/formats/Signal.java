package io.rdmaconnect.formats;

/** One place in a sample. The unit is empty if the signal has none. */
public record Signal(String name, SignalType type, String unit) {}
