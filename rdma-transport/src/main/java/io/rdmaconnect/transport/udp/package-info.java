/**
 * The {@code send} protocol on the JDK's UDP sockets. All is on the link's thread, but for {@code
 * UdpPort}, which two links may share.
 */
package io.rdmaconnect.transport.udp;
