package io.rdmaconnect.connector;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.management.Attribute;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** The status of this worker's tasks. It is read from their MBeans, so both always say the same. */
final class TaskStatuses {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  private static final String[] ATTRIBUTES = {
    "Condition", "LinkState", "LinkDetail", "Listening", "Peers", "SamplesPerSecond",
    "LastSampleAgeSeconds", "Samples", "Gaps", "MissingSamples", "Dropped", "Rejected",
    "RejectedByPeer", "LastRejection", "Unacknowledged"
  };

  private TaskStatuses() {}

  static List<Map<String, Object>> ofThisWorker() {
    List<Map<String, Object>> tasks = new ArrayList<>();
    for (ObjectName bean : find("type=*-task,*")) {
      String connector = bean.getKeyProperty("connector");
      String number = bean.getKeyProperty("task");
      Map<String, Object> task = new LinkedHashMap<>();
      task.put("connector", ObjectName.unquote(connector));
      task.put("task", Integer.valueOf(number));
      task.put("type", bean.getKeyProperty("type").replace("-task", ""));
      if (addAttributes(bean, task)) {
        task.put("streams", streams(connector, number));
        tasks.add(task);
      }
    }
    return tasks;
  }

  private static List<Map<String, Object>> streams(String quotedConnector, String task) {
    List<Map<String, Object>> streams = new ArrayList<>();
    for (ObjectName bean :
        find("type=source-stream,connector=" + quotedConnector + ",task=" + task + ",*")) {
      Map<String, Object> stream = new LinkedHashMap<>();
      stream.put("stream", ObjectName.unquote(bean.getKeyProperty("stream")));
      if (addAttributes(bean, stream)) {
        streams.add(stream);
      }
    }
    return streams;
  }

  private static Set<ObjectName> find(String properties) {
    try {
      return new TreeSet<>(SERVER.queryNames(new ObjectName("io.rdmaconnect:" + properties), null));
    } catch (JMException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Returns false if the task has stopped meanwhile. */
  private static boolean addAttributes(ObjectName bean, Map<String, Object> into) {
    try {
      for (Attribute attribute : SERVER.getAttributes(bean, ATTRIBUTES).asList()) {
        String name = attribute.getName().replaceAll("(?<=.)[A-Z]", "_$0").toLowerCase(Locale.ROOT);
        into.put(name, attribute.getValue());
      }
      return true;
    } catch (InstanceNotFoundException gone) {
      return false;
    } catch (JMException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
