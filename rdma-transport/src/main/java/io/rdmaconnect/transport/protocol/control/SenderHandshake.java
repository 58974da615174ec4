package io.rdmaconnect.transport.protocol.control;

import io.rdmaconnect.transport.PartitionPosition;
import io.rdmaconnect.transport.buffer.Bytes;
import io.rdmaconnect.transport.spi.PeerText;
import java.util.ArrayList;
import java.util.List;

/**
 * A sender's side of the handshake: it sends HELLO and collects the answer. It waits as long as
 * heartbeats come, since a paused connector answers only when it is resumed.
 */
public final class SenderHandshake {
  private static final int MAX_PARTITIONS = 65_536;

  private final ControlChannel control;
  private final String streamName;
  private final long run;
  private final List<PartitionPosition> partitions = new ArrayList<>();
  private boolean helloSent;
  private boolean done;

  public SenderHandshake(ControlChannel control, String streamName, long run) {
    this.control = control;
    this.streamName = streamName;
    this.run = run;
  }

  public int sayHello(long oldestPosition) {
    if (helloSent || !control.canSend()) {
      return 0;
    }
    byte[] message = control.begin(Control.HELLO);
    Bytes.putLong(message, Control.HELLO_RUN, run);
    Bytes.putLong(message, Control.HELLO_OLDEST, oldestPosition);
    control.send(PeerText.write(streamName, message, Control.HELLO_NAME));
    helloSent = true;
    return 1;
  }

  public void onPartition(byte[] message, int length) {
    var position =
        new PartitionPosition(
            PeerText.read(message, Control.PARTITION_TOPIC, length),
            Bytes.getInt(message, Control.PARTITION_NUMBER),
            Bytes.getLong(message, Control.PARTITION_NEXT_OFFSET));
    if (done || partitions.size() == MAX_PARTITIONS) {
      throw ControlChannel.violation("a PARTITION too many, or after its WELCOME");
    }
    if (position.partition() < 0 || position.nextOffset() < 0) {
      throw ControlChannel.violation("a negative partition or offset");
    }
    partitions.add(position);
  }

  public Welcome onWelcome(byte[] message) {
    if (!helloSent || done) {
      throw ControlChannel.violation("a WELCOME out of turn");
    }
    done = true;
    return Welcome.read(message);
  }

  public List<PartitionPosition> partitions() {
    return partitions;
  }
}
