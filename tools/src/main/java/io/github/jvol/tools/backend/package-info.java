/** The commands about connectors themselves: {@code connectors}, {@code tck} and {@code daos}. */
package io.github.jvol.tools.backend;
