/**
 * Connectors that do no work, and so show the most that a worker can do. A task's thread alone uses
 * it.
 */
@NullMarked
package io.rdmaconnect.lab.bench.baseline;

import org.jspecify.annotations.NullMarked;
