/**
 * Turns config keys into a link's settings, and checks the rules that span several keys. It opens
 * nothing, and any thread may use it.
 */
package io.rdmaconnect.transport.config;
