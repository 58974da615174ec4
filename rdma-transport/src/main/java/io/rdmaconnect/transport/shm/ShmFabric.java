package io.rdmaconnect.transport.shm;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.wire.Fabric;
import io.rdmaconnect.transport.wire.Greeting;
import io.rdmaconnect.transport.wire.Session;
import io.rdmaconnect.transport.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Meets peers on this host through Unix sockets. It needs no RDMA library. */
public final class ShmFabric implements Fabric {
  private static final int MAX_MEETINGS = 256;

  private final Poller poller;
  private final LinkSettings settings;
  private final Greeting greeting;
  private final int windowBytes;
  private final Function<Wire, Session> sessions;
  private final List<ShmMeeting> meetings = new ArrayList<>();

  public ShmFabric(
      Poller poller,
      LinkSettings settings,
      Greeting greeting,
      int windowBytes,
      Function<Wire, Session> sessions) {
    this.poller = poller;
    this.settings = settings;
    this.greeting = greeting;
    this.windowBytes = windowBytes;
    this.sessions = sessions;
  }

  @Override
  public Attempt listen(Address address, Outcome outcome) {
    String path = address.toString();
    return Resources.<Attempt>build(
        resources -> {
          UnixSocket socket = resources.own(new UnixSocket());
          resources.own(SocketFile.bind(socket, path));
          socket.listen(path, settings.guards().socketPermissions());
          resources.own(poller.watch(socket.descriptor(), () -> accept(socket, path, outcome)));
          return resources::close;
        });
  }

  @Override
  public Attempt dial(Address address, Outcome outcome) {
    String path = address.toString();
    return Resources.<Attempt>build(
        resources -> {
          UnixSocket socket = new UnixSocket();
          ShmMeeting meeting = resources.own(new ShmMeeting(this, socket, path, true, outcome));
          int errno = socket.connect(path);
          if (errno != 0) {
            throw LinkException.passing("Cannot connect to " + path + ": " + explain(errno));
          }
          meeting.greet();
          meetings.add(meeting);
          return meeting;
        });
  }

  @Override
  public void tick(long nowNanos) {
    for (int i = meetings.size() - 1; i >= 0; i--) {
      if (meetings.get(i).isOver()) {
        meetings.remove(i);
      } else {
        meetings.get(i).expireIfOlder(nowNanos, settings.timeouts().handshake().toNanos());
      }
    }
  }

  @Override
  public void close() {
    meetings.forEach(ShmMeeting::close);
  }

  Poller poller() {
    return poller;
  }

  Greeting greeting() {
    return greeting;
  }

  int windowBytes() {
    return windowBytes;
  }

  Function<Wire, Session> sessions() {
    return sessions;
  }

  private void accept(UnixSocket listener, String path, Outcome outcome) {
    try {
      UnixSocket socket = listener.accept();
      if (socket == null) {
        return;
      }
      meetings.removeIf(ShmMeeting::isOver);
      if (meetings.size() >= MAX_MEETINGS) {
        socket.close();
        outcome.refused(
            "Refused a peer on "
                + path
                + ": too many have connected and not greeted. Find the"
                + " program that does so.");
      } else {
        meetings.add(new ShmMeeting(this, socket, path, false, outcome));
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
