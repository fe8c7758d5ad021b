/**
 * Joins many files of one schema, and works with the partition keys of the result. Start at {@link
 * io.github.jvol.tools.concat.Concat}; {@link io.github.jvol.tools.concat.Partition} is for
 * readers.
 */
package io.github.jvol.tools.concat;
