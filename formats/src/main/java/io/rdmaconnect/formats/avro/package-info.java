/** Avro records and container files. A codec belongs to one thread. */
package io.rdmaconnect.formats.avro;
