/** The tasks' MBeans, which {@code docs/monitoring.md} explains. Any thread may read them. */
@NullMarked
package io.rdmaconnect.connector.metrics;

import org.jspecify.annotations.NullMarked;
