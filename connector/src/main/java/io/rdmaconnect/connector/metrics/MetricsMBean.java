package io.rdmaconnect.connector.metrics;

import io.rdmaconnect.connector.config.TaskId;
import io.rdmaconnect.transport.LinkStatus;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A read-only MBean. Add its attributes, then register it. */
public final class MetricsMBean implements DynamicMBean, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MetricsMBean.class);
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  /** A task that was slow to stop must not unregister the MBean of the task that replaced it. */
  private static final Map<ObjectName, MetricsMBean> OWNERS = new HashMap<>();

  private record Metric(MBeanAttributeInfo info, Supplier<?> value) {}

  private final Map<String, Metric> metrics = new LinkedHashMap<>();
  private final ObjectName name;

  /** Takes the name of a stream for an MBean of that stream. */
  public MetricsMBean(String type, TaskId task, String... stream) {
    String text =
        "io.rdmaconnect:type=%s,connector=%s,task=%s"
            .formatted(type, ObjectName.quote(task.connector()), task.number());
    try {
      name =
          new ObjectName(
              stream.length == 0 ? text : text + ",stream=" + ObjectName.quote(stream[0]));
    } catch (MalformedObjectNameException impossible) {
      throw new IllegalArgumentException(impossible);
    }
  }

  public <T> MetricsMBean add(String attribute, Class<T> type, Supplier<T> value) {
    var info =
        new MBeanAttributeInfo(
            attribute, type.getName(), attribute, true, false, type == boolean.class);
    metrics.put(attribute, new Metric(info, value));
    return this;
  }

  public MetricsMBean count(String attribute, LongSupplier value) {
    return add(attribute, long.class, value::getAsLong);
  }

  public MetricsMBean addLink(Supplier<LinkStatus> link) {
    return add("LinkState", String.class, () -> link.get().state().name())
        .add("LinkDetail", String.class, () -> link.get().detail())
        .add("Listening", boolean.class, () -> link.get().listening())
        .add("Peers", int.class, () -> link.get().peers())
        .count("Reconnects", () -> link.get().reconnects())
        .count("Faults", () -> link.get().faults())
        .count("CreditStalls", () -> link.get().creditStalls())
        .add("BufferFill", double.class, () -> fill(link.get()));
  }

  private static double fill(LinkStatus link) {
    return (double) link.bufferedBytes() / (double) Math.max(1, link.bufferCapacityBytes());
  }

  public MetricsMBean addActivity(Activity activity) {
    return add("SamplesPerSecond", double.class, activity::samplesPerSecond)
        .add("LastSampleAgeSeconds", double.class, activity::lastSampleAgeSeconds)
        .add("LastRejection", String.class, activity::lastRejection);
  }

  public MetricsMBean addLatency(LatencyMetrics latency) {
    return add("LatencySecondsSum", double.class, latency::getLatencySecondsSum)
        .count("LatencyCount", latency::getLatencyCount)
        .add("LatencySecondsMax", double.class, latency::getLatencySecondsMax);
  }

  Map<String, Supplier<?>> values() {
    Map<String, Supplier<?>> values = new LinkedHashMap<>();
    metrics.forEach((attribute, metric) -> values.put(attribute, metric.value()));
    return values;
  }

  public MetricsMBean register() {
    synchronized (OWNERS) {
      OWNERS.put(name, this);
      try {
        if (SERVER.isRegistered(name)) {
          SERVER.unregisterMBean(name);
        }
        SERVER.registerMBean(this, name);
      } catch (JMException e) {
        LOG.warn("Cannot publish the metrics {}. The task goes on without them.", name, e);
      }
    }
    return this;
  }

  @Override
  public void close() {
    synchronized (OWNERS) {
      try {
        if (OWNERS.remove(name, this)) {
          SERVER.unregisterMBean(name);
        }
      } catch (JMException e) {
        LOG.debug("The metrics {} were gone already.", name, e);
      }
    }
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    var attributes = metrics.values().stream().map(Metric::info).toArray(MBeanAttributeInfo[]::new);
    return new MBeanInfo(getClass().getName(), "See monitoring.md", attributes, null, null, null);
  }

  @Override
  public Object getAttribute(String attribute) throws AttributeNotFoundException {
    Metric metric = metrics.get(attribute);
    if (metric == null) {
      throw new AttributeNotFoundException(attribute);
    }
    return metric.value().get();
  }

  @Override
  public AttributeList getAttributes(String[] attributes) {
    return new AttributeList(
        Stream.of(attributes)
            .flatMap(each -> Stream.ofNullable(metrics.get(each)))
            .map(metric -> new Attribute(metric.info().getName(), metric.value().get()))
            .toList());
  }

  @Override
  public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    throw new AttributeNotFoundException(attribute.getName() + " cannot be set");
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    return new AttributeList();
  }

  @Override
  public Object invoke(String operation, Object[] arguments, String[] types)
      throws ReflectionException {
    throw new ReflectionException(new NoSuchMethodException(operation));
  }
}
