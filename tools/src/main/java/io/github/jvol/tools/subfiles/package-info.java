/** The commands on a set of subfiles: {@code fuse} and {@code relink}. */
package io.github.jvol.tools.subfiles;
