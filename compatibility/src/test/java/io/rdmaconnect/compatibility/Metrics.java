package io.rdmaconnect.compatibility;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.connect.sink.SinkRecord;

/** The MBeans of a sink task that streams to a source task. */
final class Metrics {
  private Metrics() {}

  /** Each attribute with its type. A name keeps its order, which an exporter's rules match on. */
  static Set<String> list(Path folder) throws JMException {
    Path socket = folder.resolve("metrics.sock");
    var sinkConfig = Links.dialling(socket, "name=out", "rdma.stream.name=rig");
    try (var source = new SourceWorker(Links.listening(socket, "name=in", "topic=t"), Map.of());
        var sink = new SinkWorker(sinkConfig, "t")) {
      sink.put(
          List.of(new SinkRecord("t", 0, null, null, null, Map.of("values", List.of(1.0)), 0)));
      Links.repeatUntil(
          "the sink's record reaches the source",
          () -> {
            sink.put(List.of());
            return !source.poll().isEmpty();
          });
      MBeanServer server = ManagementFactory.getPlatformMBeanServer();
      Set<String> attributes = new TreeSet<>();
      for (ObjectName name : server.queryNames(new ObjectName("io.rdmaconnect:*"), null)) {
        for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
          attributes.add(name + " " + attribute.getName() + " " + attribute.getType());
        }
      }
      return attributes;
    }
  }
}
