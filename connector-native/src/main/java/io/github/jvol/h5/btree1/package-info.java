/** Version 1 B-trees (specification III.A.1). Only those of chunks are edited. */
package io.github.jvol.h5.btree1;
