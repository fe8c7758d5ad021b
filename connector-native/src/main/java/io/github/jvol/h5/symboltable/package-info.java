/** Symbol table nodes and entries (specification III.B and C). A change converts their group. */
package io.github.jvol.h5.symboltable;
