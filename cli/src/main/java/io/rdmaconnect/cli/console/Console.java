package io.rdmaconnect.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.common.SafeText;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.ReadableByteChannel;

/**
 * A command's standard streams. Data goes to {@code out}, and messages go to {@code err}.
 *
 * @param in a channel, since closing one ends a read that blocks
 * @param out unbuffered, and not a {@link PrintStream}, because that would hide a failed write
 */
public record Console(
    ReadableByteChannel in,
    OutputStream out,
    PrintStream err,
    Terminal terminal,
    StopRequest stop) {

  /** The standard streams, with a stop that SIGINT and SIGTERM request. */
  public static Console ofProcess() {
    return new Console(
        new FileInputStream(FileDescriptor.in).getChannel(),
        new FileOutputStream(FileDescriptor.out),
        System.err,
        () -> TerminalSize.ofStandardOutput(),
        StopRequest.onSignals());
  }

  /** Writes a line to standard error. */
  public void say(String line) {
    err.println(SafeText.oneLine(line));
  }

  /** Writes text to standard output. */
  public void print(String text) {
    try {
      out.write(text.getBytes(UTF_8));
      out.flush();
    } catch (IOException e) {
      throw Failure.ofOutput(e);
    }
  }
}
