/** Local heaps (specification III.D), which are only read and freed. */
package io.github.jvol.h5.localheap;
