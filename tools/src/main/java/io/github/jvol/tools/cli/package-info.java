/**
 * What every command shares: its base class, the terminal with its escapes and progress bar, and
 * the argument that names a file to read.
 */
package io.github.jvol.tools.cli;
