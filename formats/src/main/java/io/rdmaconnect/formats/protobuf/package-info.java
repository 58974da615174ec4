/** VILLASnode's protobuf format. A codec belongs to one thread. */
@NullMarked
package io.rdmaconnect.formats.protobuf;

import org.jspecify.annotations.NullMarked;
