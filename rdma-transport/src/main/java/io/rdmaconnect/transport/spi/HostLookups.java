package io.rdmaconnect.transport.spi;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.LinkException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Looks host names up on other threads, as DNS may take longer than the link's peers will wait. */
public final class HostLookups {
  private record Question(Address.Network address, boolean local) {
    InetSocketAddress answer() {
      return local ? address.resolveLocal() : address.resolveRemote();
    }
  }

  private final Map<Question, Future<InetSocketAddress>> pending = new HashMap<>();

  /** Whether {@link #take} would not wait. If it would, the look-up goes on meanwhile. */
  public boolean isReady(Address.Network address, boolean local) {
    return address.isNumeric()
        || pending.computeIfAbsent(new Question(address, local), HostLookups::start).isDone();
  }

  public InetSocketAddress take(Address.Network address, boolean local) {
    var question = new Question(address, local);
    Future<InetSocketAddress> lookup = pending.remove(question);
    if (lookup == null) {
      return question.answer();
    }
    if (lookup.state() == Future.State.SUCCESS) {
      return lookup.resultNow();
    }
    throw LinkException.passing(String.valueOf(lookup.exceptionNow().getMessage()));
  }

  private static Future<InetSocketAddress> start(Question question) {
    var lookup = new FutureTask<>(question::answer);
    Thread.ofPlatform().name("rdma-lookup").daemon().start(lookup);
    return lookup;
  }
}
