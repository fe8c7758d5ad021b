/**
 * Links or attributes in a fractal heap, and the records that index them (specification III.A.2,
 * types 5, 6, 8 and 9).
 */
package io.github.jvol.h5.dense;
