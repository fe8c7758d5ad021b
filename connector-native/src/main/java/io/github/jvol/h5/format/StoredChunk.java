package io.github.jvol.h5.format;

import org.jspecify.annotations.Nullable;

/**
 * Where one chunk is.
 *
 * @param size the bytes it takes in the file
 * @param skippedFilters has bit i set if filter i was not applied
 */
public record StoredChunk(long address, long size, int skippedFilters) {
  /**
   * Reads the entry that the array indexes and the version 2 B-tree share. The width of a filtered
   * chunk's size is whatever the entry leaves for it, which differs between layout versions.
   *
   * @param plainSize the size of a chunk, for an entry that is only an address
   * @return null if the chunk was never written
   */
  public static @Nullable StoredChunk read(Cursor in, int entryBytes, long plainSize) {
    long address = in.address();
    int rest = entryBytes - in.sizes().offsets();
    if (address == Sizes.UNDEFINED) {
      return null;
    }
    return rest == 0
        ? new StoredChunk(address, plainSize, 0)
        : new StoredChunk(address, in.unsigned(rest - 4), in.i32());
  }
}
