/**
 * Where each sender stands: its stored offset, where it resumes, and which of its records are in
 * flight. The task's thread owns everything but the confirmations in {@code SubmittedRecords}.
 */
@NullMarked
package io.rdmaconnect.connector.source.offsets;

import org.jspecify.annotations.NullMarked;
