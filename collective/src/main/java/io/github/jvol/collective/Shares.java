package io.github.jvol.collective;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * How a dataset is divided among aggregators: each but the last has a share of so many row-major
 * elements.
 *
 * @param ranks each aggregator's rank
 */
record Shares(long share, List<Integer> ranks) {
  /**
   * Divides elements of a size.
   *
   * @param nodes each rank's node
   * @param address picks the first aggregator, unless the settings do
   */
  static Shares of(
      long elements, int size, TwoPhaseSettings settings, List<String> nodes, long address) {
    int ranks = nodes.size();
    long most =
        Math.min(ranks, settings.maxaggtasks() < 0 ? over(ranks, 32) : settings.maxaggtasks());
    long bytes = elements > Long.MAX_VALUE / size ? Long.MAX_VALUE : elements * size;
    long count = Math.min(most, over(bytes, up(settings.minbufsize(), size)));
    long share = Math.max(1, elements);
    if (count > 1) {
      share = up(up(over(bytes, count), settings.alignment()), size) / size;
      share = Math.max(share, over(elements, count));
    }
    long perNode = settings.tpn() > 0 ? settings.tpn() : Collections.frequency(nodes, nodes.get(0));
    long base =
        settings.aggbase() >= 0 ? settings.aggbase() : (address * 0x9E3779B97F4A7C15L) >>> 33;
    return new Shares(share, place((int) over(elements, share), ranks, perNode, base));
  }

  /** Gives each node one aggregator before any gets a second. */
  private static List<Integer> place(int count, int ranks, long perNode, long base) {
    long nodes = over(ranks, perNode);
    BitSet taken = new BitSet();
    List<Integer> placed = new ArrayList<>();
    for (int j = 0; j < count; j++) {
      int slot = taken.nextClearBit((int) ((perNode % ranks * j + j / nodes) % ranks));
      slot = slot < ranks ? slot : taken.nextClearBit(0);
      taken.set(slot);
      placed.add((int) ((base + slot) % ranks));
    }
    return placed;
  }

  int ownerOf(long element) {
    return ranks.get((int) (element / share));
  }

  /** Divides, rounding up. */
  static long over(long value, long divisor) {
    return value == 0 ? 0 : (value - 1) / divisor + 1;
  }

  private static long up(long value, long multiple) {
    return over(value, multiple) * multiple;
  }
}
