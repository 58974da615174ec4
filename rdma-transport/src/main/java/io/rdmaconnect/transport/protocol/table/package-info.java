/**
 * The table protocol of docs/ring-protocol.md: each key's newest value, written into a slot of the
 * receiver's memory. It runs on the link's thread.
 */
package io.rdmaconnect.transport.protocol.table;
