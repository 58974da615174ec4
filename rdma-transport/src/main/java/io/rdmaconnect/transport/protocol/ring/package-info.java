/**
 * The ring protocol of docs/ring-protocol.md: records written into the receiver's memory, with
 * credit and acknowledgements. It runs on the link's thread.
 */
package io.rdmaconnect.transport.protocol.ring;
