/** The commands that write a file on any connector: {@code copy} and {@code prune}. */
package io.github.jvol.tools.change;
