package io.github.jvol.spi;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One of HDF5's chunk filters, found by {@link java.util.ServiceLoader}. One instance serves all
 * threads. It should load its codec when it first meets data, and throw a {@link
 * io.github.jvol.error.MissingFilterException} if that fails.
 *
 * <p>The buffers that a filter takes and returns are backed by an accessible array, and hold their
 * bytes from position to limit. A filter leaves its input's bytes as they are, and may return a
 * part of its input.
 */
public interface Filter {
  /** Returns the filter's number in HDF5's registry. */
  int id();

  /** Returns the lower-case name that picks the filter, such as {@code zstd}. */
  String name();

  /**
   * Undoes the filter.
   *
   * @throws io.github.jvol.error.CorruptException if the input is damaged, or would grow past
   *     {@link Call#maxBytes}
   */
  ByteBuffer decode(ByteBuffer input, Call call);

  /** Tells whether the filter can write with these parameters, and not only read. */
  default boolean canEncode(FilterSpec spec) {
    return false;
  }

  /** Applies the filter. Empty means that the chunk is to be stored without it. */
  default Optional<ByteBuffer> encode(ByteBuffer input, Call call) {
    throw new UnsupportedException("the filter " + name() + " can only be read");
  }

  /**
   * Tells whether a copy keeps this filter although it cannot write, by moving the chunks as they
   * are stored. Otherwise, and wherever the chunks must change, a copy leaves such a filter out.
   */
  default boolean survivesCopy() {
    return false;
  }

  /**
   * Returns the step that a user means by this filter's name, and perhaps a level.
   *
   * @throws InvalidException if the filter has no such level
   */
  default FilterSpec spec(OptionalInt level) {
    if (level.isPresent()) {
      throw new InvalidException("the filter " + name() + " takes no level");
    }
    return FilterSpec.of(id(), name());
  }

  /**
   * Fills in the parameters that depend on a new dataset, like HDF5's {@code set_local}. The step
   * comes from {@link #spec} or from another dataset, and what its author chose is kept.
   */
  default FilterSpec configure(FilterSpec spec, Datatype type, Shape chunk) {
    return spec;
  }

  /** What a filter knows of the chunk in hand. */
  interface Call {
    /** Returns the step of the pipeline, with its parameters. */
    FilterSpec spec();

    /** Returns the size of the chunk without any filter; a good guess at what decoding gives. */
    int chunkBytes();

    /** Returns the most that decoding may give. */
    int maxBytes();

    /**
     * Lends a buffer with position 0, that limit and any content, for output or scratch. It starts
     * at index 0 of its array, and stays valid until the chunk is done.
     */
    ByteBuffer allocate(int bytes);
  }
}
