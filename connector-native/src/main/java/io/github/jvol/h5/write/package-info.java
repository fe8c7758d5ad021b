/**
 * The SPI's transaction: the editing of groups, datasets and attributes, and the order in which
 * their changes reach the draft. Each structure's editor is in that structure's package.
 */
package io.github.jvol.h5.write;
