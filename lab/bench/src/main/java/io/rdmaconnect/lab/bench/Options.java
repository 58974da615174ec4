package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.report.Series;
import io.rdmaconnect.transport.LinkKey;
import java.net.InetAddress;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The command line.
 *
 * @param peer the other host's RDMA address
 * @param serve whether this host only answers the peer
 */
record Options(
    List<Row> rows,
    int rounds,
    int mostRounds,
    int seconds,
    boolean profile,
    Terms linkKeys,
    @Nullable InetAddress peer,
    boolean serve) {
  static final String USAGE =
      """
      Usage: ./run bench [--soft-roce] [OPTION...] [ROW or GROUP...]

        --rounds N        The fewest rounds of peer and product for each row (6)
        --most-rounds N   Add rounds until a ratio's 95% interval is within 10%, up to this many (30)
        --seconds N       The measured time of a trial, which Connect's rates double (1)
        --profile         Record the host's JVMs with JFR
        -X KEY=VALUE      A link's key for the verbs and shm rows, unless the row sets it
        --peer ADDRESS    Run the verbs rows against the host with this RDMA address
        --serve ADDRESS   Answer the host with this RDMA address, until interrupted

      Rows, by group:
      """
          + Row.listing();

  static Options parse(List<String> arguments) {
    Set<Row> rows = EnumSet.noneOf(Row.class);
    int rounds = Series.FEWEST_FOR_INTERVAL;
    int mostRounds = 30;
    int seconds = 1;
    boolean profile = false;
    boolean serve = false;
    Terms linkKeys = Terms.NONE;
    InetAddress peer = null;
    for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
      String word = words.next();
      switch (word) {
        case "--rounds" -> rounds = count(word, words);
        case "--most-rounds" -> mostRounds = count(word, words);
        case "--seconds" -> seconds = count(word, words);
        case "--profile" -> profile = true;
        case "-X" -> linkKeys = linkKeys.with(linkKey(value(word, words)));
        case "--peer", "--serve" -> {
          serve = word.equals("--serve");
          peer = InetAddress.ofLiteral(value(word, words));
        }
        default -> rows.addAll(Row.named(word));
      }
    }
    List<Row> possible = peer == null ? List.of(Row.values()) : Row.named(Row.VERBS);
    if (!possible.containsAll(rows)) {
      throw new IllegalArgumentException("Only the verbs rows run between two hosts.");
    }
    return new Options(
        rows.isEmpty() ? possible : List.copyOf(rows),
        rounds,
        mostRounds,
        seconds,
        profile,
        linkKeys,
        peer,
        serve);
  }

  private static Terms linkKey(String setting) {
    String[] parts = setting.split("=", 2);
    if (parts.length < 2 || LinkKey.named(parts[0]).isEmpty()) {
      throw new IllegalArgumentException("-X takes a link's key=value, not '" + setting + "'.");
    }
    return Terms.NONE.with(parts[0], parts[1]);
  }

  private static int count(String option, Iterator<String> words) {
    String value = value(option, words);
    if (!value.matches("[1-9][0-9]?")) {
      throw new IllegalArgumentException(
          option + " takes a number from 1 to 99, not '" + value + "'.");
    }
    return Integer.parseInt(value);
  }

  private static String value(String option, Iterator<String> words) {
    if (!words.hasNext()) {
      throw new IllegalArgumentException(option + " needs a value.");
    }
    return words.next();
  }
}
