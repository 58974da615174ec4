/** FFM bindings to libibverbs and librdmacm, and device queries. Any thread may call them. */
package io.rdmaconnect.transport.verbs.ffi;
