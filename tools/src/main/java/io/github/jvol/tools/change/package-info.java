/**
 * The commands that write a file on any connector: {@code copy}, {@code tag}, {@code restore} and
 * {@code prune}.
 */
package io.github.jvol.tools.change;
