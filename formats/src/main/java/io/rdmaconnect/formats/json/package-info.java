/** The JSON formats, on Jackson's streaming interface. A codec belongs to one thread. */
@NullMarked
package io.rdmaconnect.formats.json;

import org.jspecify.annotations.NullMarked;
