/** A file, and each object's links, attributes and dataset messages, read from the structures. */
package io.github.jvol.h5.object;
