/** Turns samples into Connect's values and back. Each object belongs to one task's thread. */
@NullMarked
package io.rdmaconnect.connector.records;

import org.jspecify.annotations.NullMarked;
