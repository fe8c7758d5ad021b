/** The connector {@code memory}: the key-value base on the heap. */
package io.github.jvol.connectors.memory;
