package io.rdmaconnect.transport.shm;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.Greeting;
import io.rdmaconnect.transport.spi.NanoClock;
import java.util.ArrayList;
import java.util.List;

/** Meets peers on this host through Unix sockets. It needs no RDMA library. */
public final class ShmConnectionFactory implements ConnectionFactory {
  private static final int MAX_HANDSHAKES = 256;

  final Poller poller;
  final LinkSettings settings;
  final Greeting greeting;
  final NanoClock clock;
  private final List<ShmHandshake> handshakes = new ArrayList<>();

  public ShmConnectionFactory(
      Poller poller, NanoClock clock, LinkSettings settings, Direction direction) {
    this.poller = poller;
    this.clock = clock;
    this.settings = settings;
    greeting = new Greeting(settings.protocol(), direction);
  }

  @Override
  public Attempt listen(Address address, Outcome outcome) {
    String path = address.toString();
    return Resources.<Attempt>build(
        resources -> {
          UnixSocket socket = resources.own(new UnixSocket());
          resources.own(SocketFile.bind(socket, path));
          socket.listen(path, settings.guards().socketPermissions());
          resources.own(poller.watch(socket.descriptor, () -> accept(socket, path, outcome)));
          return resources::close;
        });
  }

  @Override
  public Attempt dial(Address address, Outcome outcome) {
    String path = address.toString();
    return Resources.<Attempt>build(
        resources -> {
          UnixSocket socket = new UnixSocket();
          ShmHandshake handshake =
              resources.own(new ShmHandshake(this, socket, path, true, outcome));
          int errno = socket.connect(path);
          if (errno != 0) {
            throw LinkException.passing("Cannot connect to " + path + ": " + explain(errno));
          }
          handshake.greet();
          handshakes.add(handshake);
          return handshake;
        });
  }

  @Override
  public void tick(long nowNanos) {
    for (int i = handshakes.size() - 1; i >= 0; i--) {
      if (handshakes.get(i).isOver()) {
        handshakes.remove(i);
      } else {
        handshakes.get(i).expireIfOlder(nowNanos, settings.timeouts().handshake().toNanos());
      }
    }
  }

  @Override
  public void close() {
    handshakes.forEach(ShmHandshake::close);
  }

  private void accept(UnixSocket listener, String path, Outcome outcome) {
    try {
      UnixSocket socket = listener.accept();
      if (socket == null) {
        return;
      }
      handshakes.removeIf(ShmHandshake::isOver);
      if (handshakes.size() >= MAX_HANDSHAKES) {
        socket.close();
        outcome.refused(
            "Refused a peer on %s: too many have connected and not greeted. Find the program that does so."
                .formatted(path));
      } else {
        handshakes.add(new ShmHandshake(this, socket, path, false, outcome));
      }
    } catch (LinkException e) {
      outcome.failed(e);
    }
  }

  private static String explain(int errno) {
    return switch (errno) {
      case Errno.ENOENT, Errno.ECONNREFUSED ->
          "nobody is listening there. Start the peer, or check the path.";
      case Errno.EACCES ->
          "this user may not open the socket. Run both ends as one user, or set rdma.shm.access at"
              + " the end that listens.";
      default -> Errno.describe(errno) + ". Check that the path is the peer's socket.";
    };
  }
}
