/**
 * Internal. What verbs and shared memory offer to the protocols above them. Used on the link's
 * thread alone.
 */
@NullMarked
package io.rdmaconnect.transport.wire;

import org.jspecify.annotations.NullMarked;
