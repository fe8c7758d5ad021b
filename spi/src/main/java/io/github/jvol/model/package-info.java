/**
 * The values that cross the SPI: descriptions of objects, links and epochs, buffers of elements,
 * and their form as bytes.
 */
package io.github.jvol.model;
