package io.rdmaconnect.connector.worker;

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
 * Notices that the worker has cancelled the task on this thread. The worker neither interrupts a
 * task that is slow to stop nor tells its converters, so one that waits for a registry would keep
 * its port for ever.
 *
 * <p>Assumes that the task's thread is named {@code task-thread-CONNECTOR-NUMBER}, and that the
 * worker unregisters the task's {@code connector-task-metrics} MBean when it cancels the task. That
 * MBean exists only if {@code metric.reporters} includes {@code JmxReporter}.
 */
public final class TaskWatch implements NotificationListener, AutoCloseable {
  private final String threadName = Thread.currentThread().getName();
  private volatile boolean cancelled;

  private TaskWatch() {}

  public static TaskWatch ofThisThread() {
    TaskWatch watch = new TaskWatch();
    try {
      ManagementFactory.getPlatformMBeanServer()
          .addNotificationListener(MBeanServerDelegate.DELEGATE_NAME, watch, null, null);
    } catch (InstanceNotFoundException impossible) {
      throw new IllegalStateException(impossible);
    }
    return watch;
  }

  public boolean isCancelled() {
    return cancelled;
  }

  @Override
  public void handleNotification(Notification event, @Nullable Object unused) {
    if (event instanceof MBeanServerNotification change
        && change.getType().equals(MBeanServerNotification.UNREGISTRATION_NOTIFICATION)
        && isThisTask(change.getMBeanName())) {
      cancelled = true;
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
