/**
 * What all structures are read and written with: a cursor, an output, the checksum, and the address
 * space of a committed image or of a draft.
 */
package io.github.jvol.h5.format;
