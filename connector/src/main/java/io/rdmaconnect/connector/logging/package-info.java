/** Logging that a peer cannot flood. Each object belongs to one task's thread. */
@NullMarked
package io.rdmaconnect.connector.logging;

import org.jspecify.annotations.NullMarked;
