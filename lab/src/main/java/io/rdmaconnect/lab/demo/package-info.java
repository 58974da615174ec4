/** What {@code ./run demo} shows. It runs on the main thread. */
@NullMarked
package io.rdmaconnect.lab.demo;

import org.jspecify.annotations.NullMarked;
