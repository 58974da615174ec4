/**
 * Reads recorded runs from Kafka, for {@code runs}, {@code export}, {@code replay} and {@code
 * watch}.
 */
@NullMarked
package io.rdmaconnect.cli.recording;

import org.jspecify.annotations.NullMarked;
