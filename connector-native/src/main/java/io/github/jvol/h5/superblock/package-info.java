/**
 * The superblock (specification II.A), the driver's information (II.B) and the extension (II.C),
 * with the messages that only it has.
 */
package io.github.jvol.h5.superblock;
