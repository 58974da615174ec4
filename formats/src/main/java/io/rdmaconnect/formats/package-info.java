/**
 * Turns bytes into samples and back. {@link io.rdmaconnect.formats.FormatSettings} reads the config
 * and makes a {@link io.rdmaconnect.formats.SampleCodec}. Settings and signals are immutable; every
 * other object is reused from call to call and belongs to one thread.
 */
@NullMarked
package io.rdmaconnect.formats;

import org.jspecify.annotations.NullMarked;
