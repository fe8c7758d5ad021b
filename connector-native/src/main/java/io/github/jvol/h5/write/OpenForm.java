package io.github.jvol.h5.write;

import io.github.jvol.model.FilterSpec;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The filters that a chunk skips while it keeps changing, so that each element has a fixed place.
 *
 * <p>When libhdf5 rewrites a chunk it runs every filter, and stores the new mask only if the size
 * has changed. So a filter that keeps the size is skipped only beside one that does not.
 *
 * @param mask has the bits of the skipped filters
 * @param checksum has the bit of Fletcher-32, which is never skipped, or is 0
 * @param scatters whether the bytes of an element lie apart
 */
record OpenForm(int mask, int checksum, boolean scatters) {
  static final int CHECKSUM_BYTES = 4;

  private static final int SHUFFLE = 2;
  private static final int BLOSC2 = 32026;
  private static final int BITSHUFFLE_CODEC = 4;

  private enum Effect {
    /** Gives its own format, however little that saves. */
    COMPRESSES,
    /** Leaves data as it is that it cannot shrink. */
    MAY_DECLINE,
    REORDERS,
    APPENDS_CHECKSUM,
    UNKNOWN
  }

  /**
   * Returns the form for a pipeline, or null if it has none or needs none.
   *
   * @param ofPyTables tells whether PyTables made the file. It reads Blosc2 chunks by their
   *     address, whatever their mask says
   */
  static @Nullable OpenForm of(List<FilterSpec> filters, BooleanSupplier ofPyTables) {
    if (filters.stream().anyMatch(step -> step.id() == BLOSC2) && ofPyTables.getAsBoolean()) {
      return null;
    }
    boolean compresses = filters.stream().anyMatch(step -> effect(step) == Effect.COMPRESSES);
    int mask = 0;
    int checksum = 0;
    boolean scatters = false;
    for (int i = 0; i < filters.size(); i++) {
      FilterSpec step = filters.get(i);
      Effect effect = effect(step);
      if (effect == Effect.UNKNOWN || (effect == Effect.APPENDS_CHECKSUM && checksum != 0)) {
        return null;
      } else if (effect == Effect.APPENDS_CHECKSUM) {
        checksum = 1 << i;
      } else if (effect != Effect.REORDERS || compresses) {
        mask |= 1 << i;
      } else if (checksum == 0 || leavesChecksumLast(step)) {
        scatters = true;
      } else {
        return null;
      }
    }
    return filters.isEmpty() ? null : new OpenForm(mask, checksum, scatters);
  }

  private static boolean leavesChecksumLast(FilterSpec step) {
    return step.id() == SHUFFLE && step.parameter(0, 0) > CHECKSUM_BYTES;
  }

  /** Tells what the filter of that number does in libhdf5, whoever implements it here. */
  private static Effect effect(FilterSpec step) {
    return switch (step.id()) {
      case 1, 307, 32004, 32015 -> Effect.COMPRESSES; // deflate, bzip2, LZ4, Zstandard
      case 4, 5, 6, 32000, 32001, BLOSC2 ->
          Effect.MAY_DECLINE; // szip, N-bit, scale-offset, LZF, Blosc
      case 32008 -> step.parameter(BITSHUFFLE_CODEC, 0) == 0 ? Effect.REORDERS : Effect.COMPRESSES;
      case SHUFFLE -> Effect.REORDERS;
      case 3 -> Effect.APPENDS_CHECKSUM;
      default -> Effect.UNKNOWN;
    };
  }

  /** Returns the stored size of a chunk whose elements take so many bytes. */
  long size(long chunkBytes) {
    return chunkBytes + (checksum == 0 ? 0 : CHECKSUM_BYTES);
  }
}
