/** Turns options and connector keys into settings. Nothing here is shared between threads. */
@NullMarked
package io.rdmaconnect.cli.options;

import org.jspecify.annotations.NullMarked;
