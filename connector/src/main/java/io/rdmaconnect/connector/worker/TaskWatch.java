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
 * <p>This plugin's tasks {@linkplain #attach attach} their worker. For any other task, assumes that
 * its thread is named {@code task-thread-CONNECTOR-NUMBER}, and that the worker unregisters its
 * {@code connector-task-metrics} MBean when it cancels it. That MBean exists only if {@code
 * metric.reporters} includes {@code JmxReporter}.
 */
public final class TaskWatch implements NotificationListener, AutoCloseable {
  private static final ThreadLocal<WorkerView> WORKER =
      ThreadLocal.withInitial(() -> WorkerView.UNKNOWN);

  private final WorkerView worker = WORKER.get();
  private final String threadName = Thread.currentThread().getName();
  private volatile boolean cancelled;

  private TaskWatch() {}

  /** Names the worker of the task on this thread, until {@link #detach}. */
  public static void attach(WorkerView worker) {
    WORKER.set(worker);
  }

  public static void detach() {
    WORKER.remove();
  }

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
    return cancelled || worker.isCancelled();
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
