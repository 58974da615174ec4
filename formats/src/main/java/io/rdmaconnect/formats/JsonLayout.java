package io.rdmaconnect.formats;

/** Adds the white space that the {@code indent} and {@code compact} options ask for. */
record JsonLayout(int indent, boolean compact) {
  /** Copies JSON that has no white space outside its strings. */
  void copy(ByteSink json, ByteSink out) {
    byte[] bytes = json.array();
    int depth = 0;
    int copied = 0;
    for (int i = 0; i < json.size(); i++) {
      byte c = bytes[i];
      if (c == '"') {
        i = endOfString(bytes, i);
      } else if (c == '}' || c == ']') {
        breakLine(out.put(bytes, copied, i - copied), --depth);
        copied = i;
      } else if (c == '{' || c == '[' || c == ',' || c == ':') {
        out.put(bytes, copied, i + 1 - copied);
        copied = i + 1;
        boolean opens = c == '{' || c == '[';
        if (opens || (c == ',' && indent > 0)) {
          breakLine(out, opens ? ++depth : depth);
        } else if (!compact) {
          out.put(' ');
        }
      }
    }
    out.put(bytes, copied, json.size() - copied);
  }

  private static int endOfString(byte[] bytes, int start) {
    int at = start + 1;
    while (bytes[at] != '"') {
      at += bytes[at] == '\\' ? 2 : 1;
    }
    return at;
  }

  private void breakLine(ByteSink out, int depth) {
    if (indent > 0) {
      out.put('\n').putAscii(" ".repeat(indent * depth));
    }
  }
}
