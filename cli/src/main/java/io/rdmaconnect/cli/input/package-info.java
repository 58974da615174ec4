/** The file that {@code send} or {@code convert} reads. One thread reads it; any may close it. */
@NullMarked
package io.rdmaconnect.cli.input;

import org.jspecify.annotations.NullMarked;
