/** The connector {@code trace}, which logs each callback on its way to the connector under it. */
package io.github.jvol.connectors.trace;
