/**
 * A link's event loop: it finds peers, runs their sessions in turn, and idles. It is the only
 * package that knows both the protocols and the transports. One thread owns each link.
 */
package io.rdmaconnect.transport.link;
