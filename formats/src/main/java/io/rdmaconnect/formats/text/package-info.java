/** Delimited text, as programs write it and people save it. A codec belongs to one thread. */
@NullMarked
package io.rdmaconnect.formats.text;

import org.jspecify.annotations.NullMarked;
