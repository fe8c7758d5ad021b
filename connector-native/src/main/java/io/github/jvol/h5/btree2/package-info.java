/** Version 2 B-trees (specification III.A.2). Whoever owns a tree interprets its records. */
package io.github.jvol.h5.btree2;
