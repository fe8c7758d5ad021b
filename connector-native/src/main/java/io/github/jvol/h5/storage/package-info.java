/** Bytes at positions, in one file or elsewhere, with syncs, names and the writer's lock. */
package io.github.jvol.h5.storage;
