/**
 * Header messages (specification IV.A.2), each with its parser and its encoder. Every version is
 * read, and those of HDF5 1.8 are written.
 */
package io.github.jvol.h5.message;
