/** Lists the formats for the interface. It keeps no state. */
package io.rdmaconnect.formats.provider;
