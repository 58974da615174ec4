/**
 * The control messages and the handshake that ring and table share. They run on the link's thread.
 */
@NullMarked
package io.rdmaconnect.transport.protocol.control;

import org.jspecify.annotations.NullMarked;
