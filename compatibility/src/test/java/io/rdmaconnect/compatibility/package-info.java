/**
 * Holds today's build to what the last release promised and wrote. {@code docs/compatibility.md}
 * describes both.
 *
 * <p>This code uses only what is promised, so it also runs on the release's own jars: that is how
 * {@link io.rdmaconnect.compatibility.Pin} makes the lists and fixtures. Each test drives its tasks
 * and links from one thread.
 */
package io.rdmaconnect.compatibility;
