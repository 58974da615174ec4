/** Reads COMTRADE (IEEE C37.111) of 1991, 1999 and 2013. A reader belongs to one thread. */
package io.rdmaconnect.formats.comtrade;
