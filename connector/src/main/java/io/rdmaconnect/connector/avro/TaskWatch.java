package io.rdmaconnect.connector.avro;

import java.lang.management.ManagementFactory;
import javax.management.InstanceNotFoundException;
import javax.management.ListenerNotFoundException;
import javax.management.MBeanServerDelegate;
import javax.management.MBeanServerNotification;
import javax.management.Notification;
import javax.management.NotificationListener;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the worker has given up the task on this thread. Connect neither interrupts a task
 * that is slow to stop nor tells its converters, so one that waits for a registry would keep its
 * port for ever. The one outward sign is that the worker removes the task's metrics.
 */
final class TaskWatch implements NotificationListener, AutoCloseable {
  private final String threadName = Thread.currentThread().getName();
  private volatile boolean abandoned;

  private TaskWatch() {}

  static TaskWatch ofThisThread() {
    TaskWatch watch = new TaskWatch();
    try {
      ManagementFactory.getPlatformMBeanServer()
          .addNotificationListener(MBeanServerDelegate.DELEGATE_NAME, watch, null, null);
    } catch (InstanceNotFoundException impossible) {
      throw new IllegalStateException(impossible);
    }
    return watch;
  }

  boolean isAbandoned() {
    return abandoned;
  }

  @Override
  public void handleNotification(Notification event, @Nullable Object unused) {
    if (event instanceof MBeanServerNotification change
        && change.getType().equals(MBeanServerNotification.UNREGISTRATION_NOTIFICATION)
        && isThisTask(change.getMBeanName())) {
      abandoned = true;
    }
  }

  private boolean isThisTask(ObjectName name) {
    String connector = name.getKeyProperty("connector");
    if (connector == null || !"connector-task-metrics".equals(name.getKeyProperty("type"))) {
      return false;
    }
    String plain = connector.startsWith("\"") ? ObjectName.unquote(connector) : connector;
    return threadName.equals("task-thread-" + plain + "-" + name.getKeyProperty("task"));
  }

  @Override
  public void close() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .removeNotificationListener(MBeanServerDelegate.DELEGATE_NAME, this);
    } catch (InstanceNotFoundException | ListenerNotFoundException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
