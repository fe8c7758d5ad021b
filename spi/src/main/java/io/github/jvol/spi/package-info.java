/**
 * What a back end implements: start at {@link io.github.jvol.spi.Connector}. Filters, options and
 * the communicator of ranks are here too.
 */
package io.github.jvol.spi;
