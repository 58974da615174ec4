/**
 * What all protocols share. No protocol imports a transport or reads a clock, so each can be tested
 * with no device. All run on the link's thread.
 */
package io.rdmaconnect.transport.protocol;
