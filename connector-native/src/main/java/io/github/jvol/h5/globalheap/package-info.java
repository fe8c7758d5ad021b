/** The global heap (specification III.E), which holds variable-length values. */
package io.github.jvol.h5.globalheap;
