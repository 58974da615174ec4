/**
 * The one way to declare, check and document a config key. Declarations are immutable, and a
 * ConfigValues belongs to one thread.
 */
package io.rdmaconnect.common.config;
