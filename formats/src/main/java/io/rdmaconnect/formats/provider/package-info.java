/** Lists the formats for the interface. It keeps no state. */
@NullMarked
package io.rdmaconnect.formats.provider;

import org.jspecify.annotations.NullMarked;
