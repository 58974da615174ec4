package io.rdmaconnect.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Workspace;
import org.junit.jupiter.api.Test;

/**
 * Runs the README's stream into a cluster of one's own as it is written, but for the worker's port.
 */
@On(Link.VERBS)
class ReadmeIT extends LabTest {
  @Test
  void oneRestCallAndOneCommandFillTheTopic() {
    assumeTrue(machine().isGuest(), "It needs the guest's addresses. Run: ./run test --soft-roce");
    String readme = TextFiles.read(Workspace.checkout().resolve("README.md"));
    int send = readme.indexOf("rdma-connect send ", readme.indexOf("curl "));
    String post = readme.substring(readme.indexOf("curl "), send);
    String[] words = readme.substring(send, readme.indexOf('\n', send)).split(" ", 3);
    topics().create("rig");

    lab.host()
        .run("bash", "-c", post.replace("localhost:8083", worker().rest().uri().getAuthority()));
    own(worker().rest().connector("rig"));
    start(cli(words[1], (Object[]) words[2].split(" ", -1))).awaitSuccess();

    Samples.assertGenerated(topics().read("rig", 1000), 1000);
  }
}
