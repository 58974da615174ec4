package io.rdmaconnect.transport.linux;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an object owns, freed in the reverse of the order in which it was made. */
public final class Resources implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Resources.class);

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  /** Builds an object that owns resources, and frees those made so far if the building fails. */
  public static <T> T build(Function<Resources, T> constructor) {
    Resources resources = new Resources();
    try {
      return constructor.apply(resources);
    } catch (RuntimeException | Error e) {
      resources.close();
      throw e;
    }
  }

  public <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  public void onClose(Runnable release) {
    owned.push(release::run);
  }

  /** An arena that outlives all that is made after it. */
  @SuppressWarnings("MustBeClosedChecker") // It is closed with the rest.
  public Arena arena() {
    return own(Arena.ofShared());
  }

  @Override
  public void close() {
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        LOG.warn("Cannot free a resource; the others are freed all the same", e);
      }
    }
  }
}
