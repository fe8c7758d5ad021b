package io.github.jvol.spi;

import io.github.jvol.error.UnsupportedException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What a connector may leave out. The API refuses a change that needs a missing capability with an
 * {@link io.github.jvol.error.UnsupportedException}, before it reaches the connector.
 *
 * <p>Rules 15.1 to 15.11, and 28.1.
 */
public enum Capability {
  /** Creating, changing and deleting files, with epochs. {@link Descriptor#createOnly} is less. */
  WRITE,
  /** Files outlive the process, and several processes can share them. */
  PERSISTENCE,
  /** More than one hard link to an object. */
  HARD_LINKS,
  SOFT_LINKS,
  EXTERNAL_LINKS,
  NAMED_TYPES,
  /** Variable-length strings and sequences. */
  VARIABLE_LENGTH,
  REFERENCES,
  CREATION_ORDER,
  FILTERS,
  /** Changing the extent of a chunked dataset. */
  RESIZE,
  /** Listing a dataset's chunks, and reading and writing them as they are stored. */
  ENCODED_CHUNKS,
  /** Listing a virtual dataset's mappings and, in a connector that writes, creating one. */
  VIRTUAL_DATASETS,
  /** Creating a file with a user block. */
  USER_BLOCKS,
  /** Storing the {@linkplain io.github.jvol.model.Detail details} of objects. */
  DETAILS,
  /** Rewriting a file under its own name, with no writer in between. */
  COMPACTION;

  /**
   * Returns the capabilities from {@link #WRITE} to {@link #ENCODED_CHUNKS}, but those given. The
   * result never grows, and a connector names a later capability in {@link Descriptor#adding}.
   */
  public static Set<Capability> allExcept(Capability... missing) {
    Set<Capability> capabilities = EnumSet.range(WRITE, ENCODED_CHUNKS);
    capabilities.removeAll(List.of(missing));
    return capabilities;
  }

  /** Returns the error for a request that needs this capability where it is missing. */
  public UnsupportedException refusal() {
    return new UnsupportedException("the connector lacks the capability " + this);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
