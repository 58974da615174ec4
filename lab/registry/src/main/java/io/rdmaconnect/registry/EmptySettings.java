package io.rdmaconnect.registry;

import io.apicurio.common.apps.config.DynamicConfigPropertyList;
import java.util.List;
import javax.enterprise.inject.Produces;
import javax.inject.Singleton;

/** Apicurio will not start without a list of settings that can change at run time. */
public class EmptySettings {
  @Produces
  @Singleton
  DynamicConfigPropertyList changeableSettings() {
    return new DynamicConfigPropertyList(List.of());
  }
}
