package io.rdmaconnect.cli.console;

import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/** A file or a pipe as a stream. It never seeks, and returns as soon as it has any bytes. */
public final class Input extends InputStream {
  private final ReadableByteChannel channel;
  private final Flushable beforeWaiting;

  /** Flushes before each read, so that the output keeps up with a live pipe. */
  public Input(ReadableByteChannel channel, Flushable beforeWaiting) {
    this.channel = channel;
    this.beforeWaiting = beforeWaiting;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int from, int length) throws IOException {
    beforeWaiting.flush();
    return length == 0 ? 0 : channel.read(ByteBuffer.wrap(into, from, length));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
