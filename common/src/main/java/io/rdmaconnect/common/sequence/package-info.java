/** The one rule for a sender's sequence numbers. A tracker belongs to one thread. */
@NullMarked
package io.rdmaconnect.common.sequence;

import org.jspecify.annotations.NullMarked;
