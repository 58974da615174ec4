/** Delimited text, as programs write it and people save it. A codec belongs to one thread. */
package io.rdmaconnect.formats.text;
