/** Medians, ratios and targets, as a table, as JSON and as a plot. Used on one thread. */
@NullMarked
package io.rdmaconnect.lab.bench.report;

import org.jspecify.annotations.NullMarked;
