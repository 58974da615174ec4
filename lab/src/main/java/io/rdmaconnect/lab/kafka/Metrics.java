package io.rdmaconnect.lab.kafka;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.management.Attribute;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Reads a worker's MBeans over JMX, as a monitoring agent would. */
public final class Metrics {
  /** Something to ask of the worker's MBean server. */
  public interface Query<T> {
    T run(MBeanServerConnection server) throws IOException, JMException;
  }

  private final int port;

  Metrics(int port) {
    this.port = port;
  }

  static List<String> jvmOptions(InetSocketAddress listener) {
    String jmx = "-Dcom.sun.management.jmxremote.";
    return List.of(
        jmx + "host=" + listener.getHostString(),
        jmx + "port=" + listener.getPort(),
        jmx + "rmi.port=" + listener.getPort(),
        jmx + "authenticate=false",
        jmx + "ssl=false",
        "-Djava.rmi.server.hostname=127.0.0.1");
  }

  /** The attributes of each MBean whose name matches the pattern. */
  public Map<ObjectName, Map<String, Object>> read(String pattern) {
    return query(
        server -> {
          Map<ObjectName, Map<String, Object>> beans = new TreeMap<>();
          for (ObjectName bean : server.queryNames(new ObjectName(pattern), null)) {
            beans.put(bean, attributes(server, bean));
          }
          return beans;
        });
  }

  @SuppressWarnings("BanJNDI") // The address is the lab's own worker, on loopback.
  public <T> T query(Query<T> query) {
    String url = "service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port + "/jmxrmi";
    try (JMXConnector connection = JMXConnectorFactory.connect(new JMXServiceURL(url))) {
      return query.run(connection.getMBeanServerConnection());
    } catch (IOException | JMException e) {
      throw new IllegalStateException("Cannot query " + url, e);
    }
  }

  private static Map<String, Object> attributes(MBeanServerConnection server, ObjectName bean)
      throws IOException, JMException {
    String[] names =
        Arrays.stream(server.getMBeanInfo(bean).getAttributes())
            .map(MBeanAttributeInfo::getName)
            .toArray(String[]::new);
    Map<String, Object> values = new TreeMap<>();
    for (Attribute attribute : server.getAttributes(bean, names).asList()) {
      values.put(attribute.getName(), attribute.getValue());
    }
    return values;
  }
}
