/** What several families of formats share. Each object belongs to one thread. */
package io.rdmaconnect.formats.codec;
