package io.rdmaconnect.formats;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;

/** Turns a file's bytes into text. Jackson tells the Unicode encodings apart. */
public final class UnicodeReader {
  private UnicodeReader() {}

  /** Waits for the first four bytes. A byte that is not valid UTF-8 reads as U+FFFD. */
  public static Reader open(InputStream in) throws IOException {
    var context =
        new IOContext(
            StreamReadConstraints.defaults(),
            StreamWriteConstraints.defaults(),
            ErrorReportConfiguration.defaults(),
            new BufferRecycler(),
            ContentReference.unknown(),
            false);
    var source = new ByteSourceJsonBootstrapper(context, in);
    source.detectEncoding();
    return source.constructReader();
  }
}
