package io.rdmaconnect.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The public names of {@code rdmc.h}, with their types and places but not parameters' names. */
final class CHeader {
  private CHeader() {}

  static Set<String> declarations(Path header) throws IOException {
    String code = Files.readString(header).replaceAll("(?s)/\\*.*?\\*/", "");
    Set<String> declarations = new TreeSet<>();
    for (MatchResult macro : find("#define RDMC_\\w+ +\\S+", code)) {
      declarations.add(plain(macro.group()));
    }
    for (MatchResult opaque : find("typedef struct \\w+ \\w+", code)) {
      declarations.add(opaque.group());
    }
    for (MatchResult type : find("typedef (enum|struct) \\{([^}]*)} (\\w+)", code)) {
      // The place gives a constant its value, and a field its turn in an initializer.
      int place = 0;
      for (MatchResult member : find("\\w[^,;]*", type.group(2))) {
        declarations.add(
            "%s %s[%d]: %s"
                .formatted(type.group(1), type.group(3), place++, plain(member.group())));
      }
    }
    for (MatchResult function : find("static inline ([^;{]*);", code)) {
      declarations.add(plain(function.group(1)).replaceAll(" ?\\w+([,)])", "$1"));
    }
    return declarations;
  }

  private static List<MatchResult> find(String regex, String code) {
    return Pattern.compile(regex).matcher(code).results().toList();
  }

  private static String plain(String code) {
    return code.strip().replaceAll("\\s+", " ");
  }
}
