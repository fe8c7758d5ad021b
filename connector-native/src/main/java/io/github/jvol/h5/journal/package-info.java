/** A file's bytes as of each epoch, and atomic commits. Of HDF5 it knows only the superblock. */
package io.github.jvol.h5.journal;
