package io.github.jvol.model;

import io.github.jvol.error.InvalidException;
import java.util.Arrays;
import java.util.List;

/**
 * One step of a dataset's filter pipeline, as HDF5 stores it.
 *
 * @param id the filter's number in HDF5's registry
 * @param name its name, for messages; it may be empty
 * @param optional whether a chunk that the filter fails on may be stored without it
 * @param parameters HDF5's "client data": unsigned 32-bit values whose meaning is the filter's
 */
public record FilterSpec(int id, String name, boolean optional, List<Integer> parameters) {
  /** Checks that the number fits HDF5's 16 bits. */
  public FilterSpec {
    if (id < 1 || id > 0xFFFF) {
      throw new InvalidException("a filter's number is 1 to 65535, not " + id);
    }
    parameters = List.copyOf(parameters);
  }

  /** Returns an optional filter with those parameters. */
  public static FilterSpec of(int id, String name, int... parameters) {
    return new FilterSpec(id, name, true, Arrays.stream(parameters).boxed().toList());
  }

  /** Returns a parameter, or the fallback if there are not so many. */
  public int parameter(int index, int fallback) {
    return index < parameters.size() ? parameters.get(index) : fallback;
  }

  /**
   * Tells whether this is one of HDF5's usual filters that only compress, reorder or check a chunk,
   * and give back every value. A chunk means the same with such a filter and without it.
   */
  public boolean isLossless() {
    return switch (id) {
      case 1, 2, 3, 4, 5, 307, 32000, 32001, 32004, 32008, 32015, 32026 -> true;
      case 6 -> parameter(0, 0) == 2 && parameter(1, 0) == 0; // Integers, in the bits they need.
      default -> false;
    };
  }

  /** Returns this filter with other parameters. */
  public FilterSpec withParameters(int... values) {
    return new FilterSpec(id, name, optional, Arrays.stream(values).boxed().toList());
  }
}
