package io.rdmaconnect.it;

import static java.lang.management.ManagementFactory.THREAD_MXBEAN_NAME;
import static java.lang.management.ManagementFactory.newPlatformMXBeanProxy;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a worker holds, as the kernel and the JVM see it. Threads and descriptors are counted by
 * kind, leaving out those that come and go with the test's own REST and JMX calls.
 */
record Footprint(
    Map<String, Long> threads, Map<String, Long> descriptors, long queuePairs, long pinnedKib) {
  private static final int CAP_IPC_LOCK = 14;
  private static final String POOLED_THREADS = "(qtp|RMI |JMX server|pool-|StartAndStop).*";
  private static final String OTHERS_DESCRIPTORS = "|socket:.*|.*\\.jar|/proc/.*|/sys/fs/cgroup.*";

  static Footprint of(Worker worker) {
    long pid = worker.program().pid();
    // The status of find says nothing: a socket may close while it reads.
    Command list = Command.of("descriptors", "find", "/proc/" + pid + "/fd", "-printf", "%l\\n");
    Program find = worker.machine().start(list);
    find.awaitExit();
    return new Footprint(
        countByKind(threadNames(worker).filter(name -> !name.matches(POOLED_THREADS))),
        countByKind(find.output().lines().filter(target -> !target.matches(OTHERS_DESCRIPTORS))),
        queuePairs(worker),
        Long.parseLong(field(worker, "status", "VmPin:")));
  }

  /** Checks that the kernel holds the worker to the limit, which it does not do for plain root. */
  static void assertMemlockBinds(Worker worker) {
    assertThat(Long.parseLong(field(worker, "limits", "Max locked memory")))
        .isEqualTo(Link.MEMLOCK_BYTES);
    long capabilities = Long.parseUnsignedLong(field(worker, "status", "CapEff:"), 16);
    assertThat(capabilities & (1L << CAP_IPC_LOCK)).as("CAP_IPC_LOCK").isZero();
  }

  /** All on the machine: the kernel names the thread that made each, which may have ended. */
  private static long queuePairs(Worker worker) {
    String all = worker.machine().run("rdma", "resource", "show", "qp");
    return all.lines().filter(line -> line.contains(" type RC ")).count();
  }

  private static String field(Worker worker, String file, String label) {
    String text = worker.machine().run("cat", "/proc/" + worker.program().pid() + "/" + file);
    Matcher value = Pattern.compile(label + "\\s+(\\S+)").matcher(text);
    assertThat(value.find()).as("%s in %s", label, text).isTrue();
    return value.group(1);
  }

  private static Stream<String> threadNames(Worker worker) {
    ThreadInfo[] threads =
        worker
            .metrics()
            .query(
                server ->
                    newPlatformMXBeanProxy(server, THREAD_MXBEAN_NAME, ThreadMXBean.class)
                        .dumpAllThreads(false, false, 0));
    return Arrays.stream(threads).map(ThreadInfo::getThreadName);
  }

  private static Map<String, Long> countByKind(Stream<String> names) {
    return names.collect(
        groupingBy(name -> name.replaceAll("\\d+", "N"), TreeMap::new, counting()));
  }
}
