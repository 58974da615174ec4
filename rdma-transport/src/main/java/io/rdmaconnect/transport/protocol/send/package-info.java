/**
 * The send protocol, as VILLASnode speaks it: one message for each frame, with no handshake and no
 * acknowledgement. It runs on the link's thread.
 */
package io.rdmaconnect.transport.protocol.send;
