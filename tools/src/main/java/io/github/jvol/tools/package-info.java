/**
 * The {@code jvol} command's entry and its list of commands, with {@code demo} and {@code
 * completion}. The other commands are sorted by job, in the packages below.
 */
package io.github.jvol.tools;
