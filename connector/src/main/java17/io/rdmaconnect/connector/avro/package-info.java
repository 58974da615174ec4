/**
 * A Connect converter for Avro with a schema registry. Connect gives each task converters of its
 * own, and calls them on the task's thread.
 */
@NullMarked
package io.rdmaconnect.connector.avro;

import org.jspecify.annotations.NullMarked;
