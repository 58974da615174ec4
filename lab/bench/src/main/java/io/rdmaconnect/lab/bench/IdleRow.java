package io.rdmaconnect.lab.bench;

import com.sun.management.ThreadMXBean;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.machine.Wait;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.management.ObjectName;

/** The processor time of a task whose peer is connected and silent. */
final class IdleRow {
  private static final Target TARGET = Target.atMost(1);

  private IdleRow() {}

  static List<Comparison> measure(Rig rig) {
    String in = rig.freshSocket();
    String out = rig.freshSocket();
    try (var topic = new TrialTopic(rig);
        var source = rig.worker().create(SourceRows.config(rig, topic, Encoding.BYTES, in));
        var sink = rig.worker().create(SinkRows.config(rig, topic, Encoding.BYTES).dialling(out));
        var _ = rig.agent("setpoints").start(Work.RECEIVE, SinkRows.receiver(out));
        var _ =
            rig.agent("simulator")
                .start(Work.SEND, SourceRows.sender(in).with("count", 1000).with("stay", true))) {
      Wait.until("the sink's peer has taken the samples", () -> acknowledged(rig, sink) == 1000);
      Rounds rounds = rig.alternate(1, () -> load(rig, sink), () -> load(rig, source));
      return List.of(
          Comparison.alone(
              "Idle source task",
              "% of core",
              Rounds.series(rounds.product, it -> it.decimal("load")),
              TARGET),
          Comparison.alone(
              "Idle sink task",
              "% of core",
              Rounds.series(rounds.peer, it -> it.decimal("load")),
              TARGET));
    }
  }

  private static long acknowledged(Rig rig, Connector sink) {
    String bean = "io.rdmaconnect:type=sink-task,task=0,connector=" + ObjectName.quote(sink.name());
    return rig.worker()
        .metrics()
        .query(
            server ->
                ((Number) server.getAttribute(new ObjectName(bean), "Acknowledged")).longValue());
  }

  /** The task's thread, its link's and its Kafka client's all carry the connector's name. */
  private static Terms load(Rig rig, Connector connector) {
    return rig.worker()
        .metrics()
        .query(
            server -> {
              ThreadMXBean threads =
                  ManagementFactory.getPlatformMXBean(server, ThreadMXBean.class);
              long[] ids =
                  Stream.of(threads.getThreadInfo(threads.getAllThreadIds()))
                      .filter(
                          thread ->
                              thread != null && thread.getThreadName().contains(connector.name()))
                      .mapToLong(ThreadInfo::getThreadId)
                      .toArray();
              if (ids.length < 3) {
                throw new IllegalStateException(
                    "Cannot find the threads of " + connector.name() + ".");
              }
              long before = LongStream.of(threads.getThreadCpuTime(ids)).sum();
              long start = System.nanoTime();
              LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(rig.options.seconds()));
              long used = LongStream.of(threads.getThreadCpuTime(ids)).sum() - before;
              return Terms.NONE.with(
                  "load", 100.0 * (double) used / (double) (System.nanoTime() - start));
            });
  }
}
