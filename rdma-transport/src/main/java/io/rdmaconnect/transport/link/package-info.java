/** Internal. A link's thread, which finds peers, runs their sessions and idles. */
@NullMarked
package io.rdmaconnect.transport.link;

import org.jspecify.annotations.NullMarked;
