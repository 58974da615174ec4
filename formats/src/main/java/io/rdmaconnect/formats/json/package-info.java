/** The JSON formats, on Jackson's streaming interface. A codec belongs to one thread. */
package io.rdmaconnect.formats.json;
