package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** Gives a text file as UTF-8 with no byte order mark, whether it was saved so or as UTF-16. */
final class TextInput extends InputStream {
  private final PushbackInputStream in;
  private @Nullable Reader utf16;
  private ByteBuffer transcoded = ByteBuffer.allocate(0);
  private boolean sniffed;

  TextInput(InputStream in) {
    this.in = new PushbackInputStream(in, 3);
  }

  private void sniff() throws IOException {
    sniffed = true;
    byte[] head = in.readNBytes(2);
    int pair = head.length < 2 ? 0 : Short.toUnsignedInt(Endian.BIG.getShort(head, 0));
    if (pair == 0xEFBB) {
      int third = in.read();
      if (third == 0xBF) {
        return;
      } else if (third >= 0) {
        in.unread(third);
      }
    }
    if (pair != 0xFFFE && pair != 0xFEFF) {
      in.unread(head);
    }
    // With no mark, the zero half of the first character gives the byte order away.
    if (pair == 0xFFFE || (pair != 0 && head[1] == 0)) {
      utf16 = new InputStreamReader(in, UTF_16LE);
    } else if (pair == 0xFEFF || (pair != 0 && head[0] == 0)) {
      utf16 = new InputStreamReader(in, UTF_16BE);
    }
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (!sniffed) {
      sniff();
    }
    if (utf16 == null) {
      return in.read(into, offset, length);
    }
    if (!transcoded.hasRemaining() && !transcode(utf16)) {
      return -1;
    }
    int count = Math.min(length, transcoded.remaining());
    transcoded.get(into, offset, count);
    return count;
  }

  private boolean transcode(Reader reader) throws IOException {
    char[] chars = new char[4096];
    int count = reader.read(chars, 0, chars.length - 1);
    if (count < 0) {
      return false;
    }
    if (Character.isHighSurrogate(chars[count - 1])) {
      count += Math.max(0, reader.read(chars, count, 1));
    }
    transcoded = UTF_8.encode(CharBuffer.wrap(chars, 0, count));
    return true;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }
}
