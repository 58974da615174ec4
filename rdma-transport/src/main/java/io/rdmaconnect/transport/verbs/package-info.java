/** Internal. Links over libibverbs and librdmacm. Every object belongs to its link's thread. */
@NullMarked
package io.rdmaconnect.transport.verbs;

import org.jspecify.annotations.NullMarked;
