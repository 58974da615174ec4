package io.rdmaconnect.connector;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import org.apache.kafka.connect.rest.ConnectRestExtension;
import org.apache.kafka.connect.rest.ConnectRestExtensionContext;

/** Adds {@code GET /rdma/status} to a worker that names it in {@code rest.extension.classes}. */
public final class RdmaRestExtension implements ConnectRestExtension {
  @Override
  public void register(ConnectRestExtensionContext context) {
    context.configurable().register(new StatusResource());
  }

  @Override
  public void configure(Map<String, ?> config) {}

  @Override
  public String version() {
    return PluginVersion.get();
  }

  @Override
  public void close() {}

  /** Public, since the worker's REST server calls it by reflection. */
  @Path("/rdma/status")
  public static final class StatusResource {
    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public Map<String, Object> status() {
      return Map.of("tasks", TaskStatuses.ofThisWorker());
    }
  }
}
