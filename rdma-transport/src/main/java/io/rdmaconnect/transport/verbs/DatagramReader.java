package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.wire.Session;
import java.util.function.Consumer;

/** Receives the frames of every sender to one UD queue pair or multicast group. */
final class DatagramReader implements Session {
  private final CompletionQueue completions;
  private final ReceivePool receives;
  private final Health health;
  private final ReceiveBuffer buffer;
  private final DatagramSenders senders;
  private final int frameBytes;

  DatagramReader(
      VerbsConnection connection,
      ReceiveBuffer buffer,
      QueuePlan plan,
      Consumer<String> onRefusal) {
    completions = connection.receiveCompletions;
    receives = connection.receives;
    health = connection.health;
    this.buffer = buffer;
    senders = new DatagramSenders(buffer, plan.settings(), connection.port.ethernet(), onRefusal);
    frameBytes = plan.frameBytes();
  }

  @Override
  public int doWork(long nowNanos) {
    int count = completions.poll(Integer.MAX_VALUE);
    if (count <= 0) {
      if (count < 0) {
        health.failQueue();
      }
      health.throwIfBroken();
      senders.forgetSilent(nowNanos);
      return 0;
    }
    for (int i = 0; i < count; i++) {
      long index = completions.requestId(i);
      if (completions.status(i) == Ibv.IBV_WC_SUCCESS) {
        take(i, receives.offset(index), nowNanos);
      } else {
        health.failCompletion(completions.status(i));
      }
      receives.release(index);
    }
    health.throwIfBroken();
    receives.repostIfLow(health);
    return count;
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public void end(String reason, boolean orderly) {
    senders.closeAll(reason);
  }

  private void take(int completion, long offset, long nowNanos) {
    Stream stream = senders.find(completions, completion, receives.memory(), offset, nowNanos);
    if (stream == null) {
      return;
    }
    int length = completions.length(completion) - QueuePlan.GRH_BYTES;
    if (length < 0 || length > frameBytes) {
      buffer.reject(
          stream,
          "A frame of %d bytes is longer than rdma.max.record.bytes (%d). Raise that, or send"
                  .formatted(length, frameBytes)
              + " shorter frames.");
    } else {
      buffer.addFrame(stream, receives.memory(), offset + QueuePlan.GRH_BYTES, length, nowNanos);
    }
  }
}
