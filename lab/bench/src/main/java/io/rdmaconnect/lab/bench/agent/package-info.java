/**
 * The processes that send and receive. They outlive a trial, so that their code stays compiled.
 * Each job has a thread of its own.
 */
@NullMarked
package io.rdmaconnect.lab.bench.agent;

import org.jspecify.annotations.NullMarked;
