/** Free-space managers and their sections (specification III.H), as fractal heaps have them. */
package io.github.jvol.h5.freespace;
