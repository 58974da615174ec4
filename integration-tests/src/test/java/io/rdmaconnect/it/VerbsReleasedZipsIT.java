package io.rdmaconnect.it;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@On(Link.VERBS)
class VerbsReleasedZipsIT extends ReleasedZips {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theTwoCommandsExchangeAFrame(boolean releaseSends) {
    exchangeARecord("send", 900, releaseSends);
  }
}
