package io.github.jvol.codecs;

import java.util.Arrays;

/**
 * Decodes the integers of ZFP's blocks, which have 4 values along each dimension. A block is
 * transformed, and its coefficients are stored in base -2, one bit plane after another.
 *
 * <p>Integers of 32 bits are kept in the upper half of a long. They then overflow as they should,
 * and one code serves both widths.
 */
final class ZfpIntegers {
  private static final long ODD_BITS = 0xAAAAAAAAAAAAAAAAL;

  private final LowBitsFirst in;
  private final int width;
  private final long used;
  private final int[] places;

  /** The coefficients in their stored order. */
  private final long[] coefficients;

  private final long[] values;

  /** Where the block in hand is cut off. */
  private long end;

  ZfpIntegers(LowBitsFirst in, int width, int rank) {
    this.in = in;
    this.width = width;
    used = -1L << (Long.SIZE - width);
    places = ZfpOrder.places(rank);
    coefficients = new long[places.length];
    values = new long[places.length];
  }

  /** Returns the block's values in row-major order, in an array that each block reuses. */
  long[] values() {
    return values;
  }

  /**
   * Decodes a block of up to so many planes, which stop at a position of the input at the latest.
   */
  void decode(int planes, long limit, boolean reversible) {
    // Like the encoder, take a limit that the block's head has already passed for none.
    end = limit < in.position() ? Long.MAX_VALUE : limit;
    Arrays.fill(coefficients, 0);
    int significant = 0;
    for (int plane = 0; plane < Math.min(planes, width) && in.position() < end; plane++) {
      long bit = Long.MIN_VALUE >>> plane;
      refine(significant, bit);
      significant = discover(significant, bit);
    }
    long odd = ODD_BITS & used;
    for (int i = 0; i < places.length; i++) {
      values[places[i]] = (coefficients[i] ^ odd) - odd;
    }
    for (int stride = values.length / 4; stride > 0; stride /= 4) {
      for (int slab = 0; slab < values.length; slab += 4 * stride) {
        for (int at = slab; at < slab + stride; at++) {
          if (reversible) {
            sumDifferences(at, stride);
          } else {
            unlift(at, stride);
          }
        }
      }
    }
  }

  /** The coefficients up to the last that had a 1 so far have their bits as they are. */
  private void refine(int significant, long bit) {
    int count = (int) Math.min(significant, end - in.position());
    for (int from = 0; from < count; from += LowBitsFirst.WINDOW) {
      long ones = in.read(Math.min(LowBitsFirst.WINDOW, count - from));
      for (; ones != 0; ones &= ones - 1) {
        coefficients[from + Long.numberOfTrailingZeros(ones)] |= bit;
      }
    }
  }

  /**
   * For the others, a 1 says that another of them has this bit, and the zeros before the next 1 say
   * which. That 1 is left out at the last coefficient, or at the block's end.
   *
   * @return how many coefficients are significant now
   */
  private int discover(int significant, long bit) {
    int next = significant;
    while (next < coefficients.length && in.position() < end && in.bit()) {
      next += zeros((int) Math.min(coefficients.length - 1 - next, end - in.position()));
      coefficients[next++] |= bit;
    }
    return next;
  }

  /** Reads through the next 1, but at most so many bits, and returns the number of zeros. */
  private int zeros(int most) {
    for (int count = 0; count < most; ) {
      int span = Math.min(LowBitsFirst.WINDOW, most - count);
      int run = Long.numberOfTrailingZeros(in.peek());
      if (run < span) {
        in.skip(run + 1);
        return count + run;
      }
      in.skip(span);
      count += span;
    }
    return most;
  }

  /** Undoes the lossy transform of four values: a mean, a slope and two higher terms. */
  private void unlift(int at, int stride) {
    long mean = values[at];
    long curve = values[at + 2 * stride];
    long slope = values[at + stride] + half(values[at + 3 * stride]);
    long cubic = values[at + 3 * stride] - half(slope);
    long inner = mean + curve;
    long outer = mean - curve;
    values[at] = outer + (slope - cubic);
    values[at + stride] = inner + (slope + cubic);
    values[at + 2 * stride] = inner - (slope + cubic);
    values[at + 3 * stride] = outer - (slope - cubic);
  }

  private long half(long value) {
    return value >> 1 & used;
  }

  /** Undoes the lossless transform of four values: the first, and its differences of each order. */
  private void sumDifferences(int at, int stride) {
    long start = values[at];
    long first = values[at + stride];
    long second = values[at + 2 * stride];
    values[at + stride] = start + first;
    values[at + 2 * stride] = start + 2 * first + second;
    values[at + 3 * stride] += start + 3 * (first + second);
  }
}
