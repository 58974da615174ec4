package io.rdmaconnect.transport;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Every fault in a link's keys. */
public final class SettingsException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Map<LinkKey, String> faults;

  public SettingsException(Map<LinkKey, String> faults) {
    super(
        faults.entrySet().stream()
            .map(fault -> fault.getKey().key() + ": " + fault.getValue())
            .collect(Collectors.joining("\n")));
    this.faults = Collections.unmodifiableMap(new LinkedHashMap<>(faults));
  }

  /** The cause and remedy of each fault, on the key to change. */
  public Map<LinkKey, String> faults() {
    return faults;
  }
}
