/**
 * Everything that rests on behaviour of the Connect runtime that its API does not promise. Each
 * class lists what it assumes, and which threads call it. Check those lists against the runtime's
 * source before you support another Kafka release; they hold for 4.0 to 4.4.
 */
@NullMarked
package io.rdmaconnect.connector.worker;

import org.jspecify.annotations.NullMarked;
