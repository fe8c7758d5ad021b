package io.github.jvol.tck.model;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The round numbers at which back ends page, batch, cut and overflow. */
public final class Ladder {
  /** The objects, attributes or writes that must be held, where each costs a round trip. */
  static final int COSTLY = 10_100;

  /** The entries that other lists must hold. */
  public static final int MANY = 66_000;

  /** The bytes that a value must hold. */
  public static final int LARGE = (16 << 20) + 64;

  /** The bytes that a name, a link's target or a fill value must hold. */
  static final int LONG = 65_000;

  private static final int[] SMALL = {
    16, 32, 64, 100, 128, 256, 500, 512, 1000, 1024, 2000, 2048, 4000, 4096, 5000, 8000, 8192,
    10_000, 16_384, 32_768, 50_000, 65_536
  };

  private Ladder() {}

  /** Returns, in order, the sizes at and beside each round number below a limit, and the limit. */
  public static int[] upTo(int limit) {
    return IntStream.concat(
            IntStream.of(SMALL).flatMap(round -> IntStream.of(round - 1, round, round + 1)),
            IntStream.of(1, 100_001, 1 << 20, (1 << 20) + 1, limit))
        .filter(size -> size <= limit)
        .sorted()
        .distinct()
        .toArray();
  }

  /**
   * Returns, in order, numbers up to 2^bits + 1 that fall on one another if they are wrapped,
   * clamped or rounded to a narrower integer or to a float.
   */
  public static long[] wide(int bits) {
    return IntStream.of(0, 7, 8, 15, 16, 24, 31, 32, 40, 48, 53, bits)
        .filter(power -> power <= bits)
        .mapToLong(power -> 1L << power)
        .flatMap(round -> LongStream.of(round - 1, round, round + 1))
        .sorted()
        .distinct()
        .toArray();
  }

  /** Returns the positions in a list that are worth a look: all, or some hundred of a long one. */
  static IntStream spots(int count) {
    if (count < 600) {
      return IntStream.range(0, count);
    }
    int[] rungs = upTo(count);
    int stride = count / 100 | 1;
    return IntStream.range(0, count)
        .filter(i -> i % stride == 0 || i == count - 1 || Arrays.binarySearch(rungs, i) >= 0);
  }
}
