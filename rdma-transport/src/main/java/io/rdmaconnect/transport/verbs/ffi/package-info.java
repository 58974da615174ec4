/**
 * The FFM bindings to libibverbs and librdmacm, and the queries for devices and ports. Any thread
 * may call them.
 */
@NullMarked
package io.rdmaconnect.transport.verbs.ffi;

import org.jspecify.annotations.NullMarked;
