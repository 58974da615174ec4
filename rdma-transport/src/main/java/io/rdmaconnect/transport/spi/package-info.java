/**
 * What a protocol needs of a transport: a wire for ring and table, and a message channel for send.
 * Every object belongs to its link's thread.
 */
package io.rdmaconnect.transport.spi;
