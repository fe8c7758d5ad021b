package io.github.jvol.tools.dump;

import io.github.jvol.space.Region;
import org.jspecify.annotations.Nullable;

/** Lays out the elements of a region as they come, in escaped text that it does not keep. */
interface Arrangement {
  default void begin(StringBuilder to) {}

  void element(long index, @Nullable Object value, StringBuilder to);

  default void end(StringBuilder to) {}

  /** Returns how many elements make a row: the last dimension, if there are two or more. */
  static long rowLength(Region region) {
    long[] dims = region.dims();
    return dims.length < 2 ? 1 : dims[dims.length - 1];
  }
}
