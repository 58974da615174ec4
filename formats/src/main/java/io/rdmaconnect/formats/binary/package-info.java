/** The formats with a fixed binary layout. A codec belongs to one thread. */
@NullMarked
package io.rdmaconnect.formats.binary;

import org.jspecify.annotations.NullMarked;
