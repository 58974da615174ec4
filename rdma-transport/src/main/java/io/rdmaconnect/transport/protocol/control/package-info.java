/** The control messages and handshake of ring and table. They run on the link's thread. */
package io.rdmaconnect.transport.protocol.control;
