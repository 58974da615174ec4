/** VILLASnode's protobuf format. A codec belongs to one thread. */
package io.rdmaconnect.formats.protobuf;
