package io.rdmaconnect.cli.console;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Ends a command with a message for its user, which names the cause and the remedy. */
public final class Failure extends RuntimeException {
  public static final int FAILED = 1;
  public static final int USAGE = 2;

  /** What a shell reports for a program that SIGPIPE ended. */
  public static final int OUTPUT_CLOSED = 141;

  private static final long serialVersionUID = 1;

  private final int status;

  private Failure(String message, int status, @Nullable Throwable cause) {
    super(message, cause);
    this.status = status;
  }

  public static Failure of(String causeAndRemedy) {
    return new Failure(causeAndRemedy, FAILED, null);
  }

  public static Failure of(String causeAndRemedy, Throwable cause) {
    return new Failure(causeAndRemedy, FAILED, cause);
  }

  /** The command line is wrong, and nothing was tried. */
  public static Failure usage(String causeAndRemedy) {
    return new Failure(causeAndRemedy, USAGE, null);
  }

  /** A file operation failed. The {@code attempt} completes "Cannot ...", as in "read rig.csv". */
  public static Failure cannot(String attempt, IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "there is no such file or folder. Check the path";
          case AccessDeniedException _ -> "permission is denied. Check the owner and the mode";
          case CharacterCodingException _ -> "it is not UTF-8 text. Save it as UTF-8";
          case FileSystemException fault when fault.getReason() != null -> fault.getReason();
          default -> String.valueOf(cause.getMessage());
        };
    return of("Cannot " + attempt + ": " + reason + ".", cause);
  }

  /** A write to standard output failed. */
  public static Failure ofOutput(IOException cause) {
    // Java gives the errno only as text.
    return String.valueOf(cause.getMessage()).contains("Broken pipe")
        ? new Failure("Standard output was closed by its reader.", OUTPUT_CLOSED, cause)
        : cannot("write to standard output", cause);
  }

  public int status() {
    return status;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
