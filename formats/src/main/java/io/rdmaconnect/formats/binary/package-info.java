/** The formats with a fixed binary layout. A codec belongs to one thread. */
package io.rdmaconnect.formats.binary;
