package io.rdmaconnect.cli.doctor;

import java.util.stream.Stream;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import java.util.Arrays;
import java.util.Map;

/**
 * How the receiving host's findings get back to the sending one: a frame each, on one more link.
 */
final class SelfTestVerdicts {
  /** It fits the smallest MTU of Ethernet, so it arrives even where the hosts' MTUs differ. */
  private static final int MOST_BYTES = 1024;

  private SelfTestVerdicts() {}

  /** The receiving host listens, on the port after the cases', and sends. */
  static LinkSettings settings(Direction direction, Address.Network receiver) {
    var address =
        new Address.Network(receiver.host(), receiver.port() + SelfTestCase.values().length);
    LinkKey role = direction == Direction.OUTBOUND ? LinkKey.LISTEN : LinkKey.CONNECT;
    return LinkSettings.parse(
        Map.of(
            role.key(),
            address.toString(),
            LinkKey.MAX_RECORD_BYTES.key(),
            Integer.toString(MOST_BYTES)),
        direction,
        Protocol.SEND);
  }

  static byte[] encode(Finding finding) {
    byte[] bytes = (finding.level() + " " + finding.text()).getBytes(UTF_8);
    return Arrays.copyOf(bytes, Math.min(bytes.length, MOST_BYTES));
  }

  static Finding decode(SelfTestCase tested, byte[] frame) {
    String text = new String(frame, UTF_8);
return Stream.of(Finding.Level.values()).filter(level -> text.startsWith(level + " ")).map(level -> new Finding(level, tested.title, text.substring(text.indexOf(' ') + 1))).findFirst()
.orElseGet(() -> Finding.problem(tested.title, "The other host's answer cannot be read. Run the same version of doctor --self-test there."));
}
}
