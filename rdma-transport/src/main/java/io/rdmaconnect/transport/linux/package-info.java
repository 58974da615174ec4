/** Calls into C and reads C's memory. Nothing here is thread-safe unless it says so. */
@NullMarked
package io.rdmaconnect.transport.linux;

import org.jspecify.annotations.NullMarked;
