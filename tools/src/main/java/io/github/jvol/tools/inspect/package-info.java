/**
 * The commands that describe and compare files: {@code ls}, {@code epochs}, {@code digest} and
 * {@code diff}.
 */
package io.github.jvol.tools.inspect;
