/**
 * Internal. The ring and table protocols, as docs/ring-protocol.md gives them. They know neither
 * verbs nor clocks, and run on the link's thread.
 */
@NullMarked
package io.rdmaconnect.transport.ring;

import org.jspecify.annotations.NullMarked;
