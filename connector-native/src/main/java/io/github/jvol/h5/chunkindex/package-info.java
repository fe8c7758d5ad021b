/** Chunk indexes (specification, appendix C). A change turns any into a version 1 B-tree. */
package io.github.jvol.h5.chunkindex;
