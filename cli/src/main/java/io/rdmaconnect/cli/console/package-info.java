/** A command's streams, waits and ways to end. Only {@link StopRequest} is for several threads. */
@NullMarked
package io.rdmaconnect.cli.console;

import org.jspecify.annotations.NullMarked;
