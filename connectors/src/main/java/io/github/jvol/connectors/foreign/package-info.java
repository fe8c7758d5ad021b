/**
 * A base for formats that jvol did not shape: trees of arrays that are found by path, and have no
 * history. Start at {@link io.github.jvol.connectors.foreign.ForeignConnector}.
 */
package io.github.jvol.connectors.foreign;
