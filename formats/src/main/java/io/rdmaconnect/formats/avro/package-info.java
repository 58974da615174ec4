/** Avro records and container files. A codec belongs to one thread. */
@NullMarked
package io.rdmaconnect.formats.avro;

import org.jspecify.annotations.NullMarked;
