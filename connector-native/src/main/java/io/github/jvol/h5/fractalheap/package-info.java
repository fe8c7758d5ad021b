/**
 * Fractal heaps (specification III.G), with their doubling table and their three kinds of object.
 */
package io.github.jvol.h5.fractalheap;
