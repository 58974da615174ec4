/** Standard streams, timeouts, signals and exit statuses. Only StopRequest is thread-safe. */
@NullMarked
package io.rdmaconnect.cli.console;

import org.jspecify.annotations.NullMarked;
