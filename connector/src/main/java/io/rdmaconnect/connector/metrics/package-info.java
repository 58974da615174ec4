/** What the tasks publish over JMX. Any thread may read it. */
@NullMarked
package io.rdmaconnect.connector.metrics;

import org.jspecify.annotations.NullMarked;
