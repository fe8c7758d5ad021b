/**
 * The connector's entry points, which join the storage, the journal and the objects. The packages
 * below cite the HDF5 File Format Specification, and docs/architecture.md has a map of them.
 */
package io.github.jvol.h5;
