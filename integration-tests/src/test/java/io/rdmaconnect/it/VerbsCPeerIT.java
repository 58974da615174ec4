package io.rdmaconnect.it;

import java.util.List;

@On(Link.VERBS)
class VerbsCPeerIT extends CPeer {
  @Override
  List<String> compilerOptions() {
    return List.of("-lrdmacm", "-libverbs");
  }
}
