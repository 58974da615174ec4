/**
 * The transport's public interface: {@link io.rdmaconnect.transport.Inbound} receives and {@link
 * io.rdmaconnect.transport.Outbound} sends. One thread owns each link, and one other thread uses
 * it. The packages below this one are its inner parts, and may change in any release.
 */
@NullMarked
package io.rdmaconnect.transport;

import org.jspecify.annotations.NullMarked;
