/**
 * The benchmarks: each row measures the product and its peer in turn. One thread directs a run, and
 * agents in other processes do the work.
 */
@NullMarked
package io.rdmaconnect.lab.bench;

import org.jspecify.annotations.NullMarked;
