package io.github.jvol.connectors.chunk;

/**
 * G1 gives an array of half a region or more whole regions of its own. In a heap of up to 2 GiB a
 * region has 1 MiB, so the usual chunk of 1 MiB takes two, and the budget must count both.
 */
final class HeapRegions {
  private static final long REGION =
      Math.min(
          32 << 20,
          Math.max(1 << 20, 2 * Long.highestOneBit(Runtime.getRuntime().maxMemory() / 2048 - 1)));

  private HeapRegions() {}

  /** Returns the heap that an array of so many bytes may take. */
  static long taken(long bytes) {
    return bytes < REGION / 2 ? bytes : (bytes / REGION + 1) * REGION;
  }
}
