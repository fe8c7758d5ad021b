package io.github.jvol.collective;

import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A set of ranks, as ascending runs, so that "all of them" is small however many there are. */
final class Writers {
  /** The first rank and the end of each run. */
  private final int[] bounds;

  private Writers(int[] bounds) {
    this.bounds = bounds;
  }

  static Writers of(int rank) {
    return new Writers(new int[] {rank, rank + 1});
  }

  static Writers read(ByteReader in) {
    return new Writers(Arrays.stream(in.numbers()).mapToInt(Math::toIntExact).toArray());
  }

  void write(ByteWriter out) {
    out.numbers(Arrays.stream(bounds).asLongStream().toArray());
  }

  /** Adds ranks that are all higher. */
  Writers and(Writers higher) {
    int joined = bounds[bounds.length - 1] == higher.bounds[0] ? 1 : 0;
    int[] all = Arrays.copyOf(bounds, bounds.length + higher.bounds.length - 2 * joined);
    System.arraycopy(
        higher.bounds, joined, all, bounds.length - joined, higher.bounds.length - joined);
    return new Writers(all);
  }

  BitSet toBits() {
    BitSet ranks = new BitSet();
    for (int i = 0; i < bounds.length; i += 2) {
      ranks.set(bounds[i], bounds[i + 1]);
    }
    return ranks;
  }

  /** HDF5's rule: gives a chunk to the writer with the fewest so far, the lowest on a tie. */
  int elect(int[] owned) {
    int best = bounds[0];
    for (int i = 0; i < bounds.length; i += 2) {
      for (int rank = bounds[i]; rank < bounds[i + 1]; rank++) {
        best = owned[rank] < owned[best] ? rank : best;
      }
    }
    owned[best]++;
    return best;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Writers writers && Arrays.equals(bounds, writers.bounds);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bounds);
  }
}
