/** Byte order, and safe ways to log outside text. Only a RateLimitedLog belongs to one thread. */
package io.rdmaconnect.common;
