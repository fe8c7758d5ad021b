/**
 * Long random series of calls to the SPI, beside a model that knows every field. They show the
 * faults that need several calls in a certain order, such as a cache that one of them forgets.
 */
package io.github.jvol.tck.series;
