/**
 * The sink task: records become messages on a link, and the peer's acknowledgements become commits.
 * The task's thread owns all state; JMX only reads counts.
 */
@NullMarked
package io.rdmaconnect.connector.sink;

import org.jspecify.annotations.NullMarked;
