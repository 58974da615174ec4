/** What several families of formats share. Each object belongs to one thread. */
@NullMarked
package io.rdmaconnect.formats.codec;

import org.jspecify.annotations.NullMarked;
