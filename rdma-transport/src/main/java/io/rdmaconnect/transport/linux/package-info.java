/** Calls into C and reads C's memory. Nothing here is thread-safe unless it says so. */
package io.rdmaconnect.transport.linux;
