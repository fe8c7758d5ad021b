/**
 * HDF5's datatypes, as immutable values. {@link io.github.jvol.type.Datatypes} has the usual ones.
 */
package io.github.jvol.type;
