/**
 * The source task: messages from a link become records, and Kafka's confirmations become
 * acknowledgements. The task's thread owns all state but the metrics, which the producer's thread
 * and JMX also use.
 */
@NullMarked
package io.rdmaconnect.connector.source;

import org.jspecify.annotations.NullMarked;
