package io.github.jvol.codecs;

import java.nio.BufferUnderflowException;
import java.util.Arrays;

/** Decodes ZFP's blocks one after another. Floats are integers with one exponent for the block. */
final class ZfpBlocks {
  private final LowBitsFirst in;
  private final ZfpHeader header;
  private final ZfpHeader.Mode mode;
  private final int width;
  private final ZfpIntegers integers;
  private final long[] values;

  ZfpBlocks(LowBitsFirst in, ZfpHeader header) {
    this.in = in;
    this.header = header;
    mode = header.mode();
    width = Byte.SIZE * header.size();
    integers = new ZfpIntegers(in, width, header.shape().rank());
    values = integers.values();
  }

  /** Returns the next block's values as bits, those of 32 in the upper half, in a reused array. */
  long[] next() {
    long start = in.position();
    long limit = start + mode.maxBits();
    if (!header.floats()) {
      readIntegers(mode.planes(), limit);
    } else if (!in.bit()) {
      Arrays.fill(values, 0);
    } else if (mode.isReversible() && in.bit()) {
      readIntegers(mode.planes(), limit);
      // No exponent suited all, so the floats' own bits were ordered like integers.
      long magnitude = Long.MAX_VALUE & -1L << (Long.SIZE - width);
      Arrays.setAll(values, i -> values[i] < 0 ? values[i] ^ magnitude : values[i]);
    } else {
      readScaled(limit);
    }
    in.skip(Math.max(0, start + mode.minBits() - in.position()));
    if (in.remaining() < 0) {
      throw new BufferUnderflowException();
    }
    return values;
  }

  /** A lossless block says itself how many planes it has. */
  private void readIntegers(int planes, long limit) {
    boolean reversible = mode.isReversible();
    int own = reversible ? (int) in.read(Integer.numberOfTrailingZeros(width)) + 1 : planes;
    integers.decode(own, limit, reversible);
  }

  private void readScaled(long limit) {
    boolean single = width == Float.SIZE;
    int biased = (int) in.read(single ? 8 : 11);
    int exponent = biased - (single ? Float.MAX_EXPONENT : Double.MAX_EXPONENT);
    // The transform can enlarge an error, by two planes for each dimension.
    int needed = exponent - mode.minExponent() + 2 * (header.shape().rank() + 1);
    readIntegers(Math.min(mode.planes(), needed), limit);
    int unit = exponent - (width - 2);
    if (mode.isReversible() && biased == 0) {
      Arrays.fill(values, 0);
    } else if (single) {
      float scale = Math.scalb(1f, unit);
      for (int i = 0; i < values.length; i++) {
        values[i] = (long) Float.floatToRawIntBits(scale * (float) (int) (values[i] >> 32)) << 32;
      }
    } else {
      double scale = Math.scalb(1d, unit);
      for (int i = 0; i < values.length; i++) {
        values[i] = Double.doubleToRawLongBits(scale * (double) values[i]);
      }
    }
  }
}
