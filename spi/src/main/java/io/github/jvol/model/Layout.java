package io.github.jvol.model;

import java.util.Locale;

/** How a dataset's elements are stored. It never changes what they read as. */
public enum Layout {
  /** With the object's metadata; for at most 65,000 bytes. */
  COMPACT,
  /** In one block, in row-major order. */
  CONTIGUOUS,
  /** In tiles of one shape. Only these can be filtered or resized. */
  CHUNKED,
  /** In raw files beside this one. It can be read, not created. */
  EXTERNAL,
  /** Mapped from other datasets. Its values can be read, not written. */
  VIRTUAL;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
