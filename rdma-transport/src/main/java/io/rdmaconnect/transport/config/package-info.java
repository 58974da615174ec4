/** Turns config keys into a link's settings. It opens nothing, and any thread may use it. */
package io.rdmaconnect.transport.config;
