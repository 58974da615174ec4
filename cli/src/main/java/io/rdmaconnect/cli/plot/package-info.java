/** The live view in a terminal. The receiving thread feeds it and draws it. */
@NullMarked
package io.rdmaconnect.cli.plot;

import org.jspecify.annotations.NullMarked;
