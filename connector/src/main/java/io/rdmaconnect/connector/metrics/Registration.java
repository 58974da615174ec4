package io.rdmaconnect.connector.metrics;

import io.rdmaconnect.connector.config.TaskId;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One MBean on the platform's server, which unlike plugin metrics exists on Kafka 4.0 too. */
public final class Registration implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Registration.class);

  /** A task that was slow to stop must not take away the MBean of the task that replaced it. */
  private static final Map<ObjectName, Registration> OWNERS = new HashMap<>();

  private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
  private final ObjectName name;

  private Registration(String properties, Object bean) {
    try {
      name = new ObjectName("io.rdmaconnect:" + properties);
    } catch (MalformedObjectNameException e) {
      throw new IllegalArgumentException(properties, e);
    }
    synchronized (OWNERS) {
      OWNERS.put(name, this);
      try {
        if (server.isRegistered(name)) {
          server.unregisterMBean(name);
        }
        server.registerMBean(bean, name);
      } catch (JMException e) {
        LOG.warn("Cannot publish the metrics {}. The task goes on without them.", name, e);
      }
    }
  }

  public static Registration of(TaskId task, Beans.SourceTask bean) {
    return new Registration(properties("source-task", task), bean);
  }

  public static Registration of(TaskId task, String stream, Beans.SourceStream bean) {
    return new Registration(
        properties("source-stream", task) + ",stream=" + ObjectName.quote(stream), bean);
  }

  public static Registration of(TaskId task, Beans.SinkTask bean) {
    return new Registration(properties("sink-task", task), bean);
  }

  private static String properties(String type, TaskId task) {
    return "type="
        + type
        + ",connector="
        + ObjectName.quote(task.connector())
        + ",task="
        + task.number();
  }

  @Override
  public void close() {
    synchronized (OWNERS) {
      try {
        if (OWNERS.remove(name, this)) {
          server.unregisterMBean(name);
        }
      } catch (JMException e) {
        LOG.debug("The metrics {} were gone already.", name, e);
      }
    }
  }
}
