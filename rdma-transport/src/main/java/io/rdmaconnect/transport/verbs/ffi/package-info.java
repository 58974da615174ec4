/**
 * The FFM bindings to libibverbs and librdmacm, and the queries for devices and ports. Any thread
 * may call them.
 */
package io.rdmaconnect.transport.verbs.ffi;
