/**
 * The commands that write a file: {@code copy}, {@code tag}, {@code restore}, {@code prune} and
 * {@code compact}.
 */
package io.github.jvol.tools.change;
