/** Stateless rules that every module needs. Any thread may use them. */
@NullMarked
package io.rdmaconnect.common;

import org.jspecify.annotations.NullMarked;
