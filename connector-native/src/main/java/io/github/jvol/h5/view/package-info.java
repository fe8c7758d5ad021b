/**
 * The SPI's view of one epoch, and the reading of each layout, with the mappings of virtual
 * datasets (specification III.F).
 */
package io.github.jvol.h5.view;
