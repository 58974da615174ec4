package io.rdmaconnect.common.config;

/** A config key, or an enum constant that stands for one. */
public interface Declared {
  ConfigKey declaration();
}
