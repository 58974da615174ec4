/** The one rule for a sender's sequence numbers. A tracker belongs to one thread. */
package io.rdmaconnect.common.sequence;
