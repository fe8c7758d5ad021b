package io.github.jvol.connectors.filter;

import java.util.Arrays;

/** Writes what {@link RiceDecoder} reads, and takes the shortest code for each block. */
final class RiceEncoder {
  /** libaec decodes a pair by a table, which ends at this sum. */
  private static final int LARGEST_PAIR = 12;

  private final BitWriter output;
  private final int bits;
  private final int block;
  private final boolean predicted;
  private final int optionBits;
  private final int mostLowBits;
  private final long max;
  private final long[] samples;

  /** The best split of the block before, from which that of the next is rarely far. */
  private int lowBits;

  RiceEncoder(BitWriter output, int bits, int block, int line, boolean predicted) {
    this.output = output;
    this.bits = bits;
    this.block = block;
    this.predicted = predicted;
    optionBits = RiceDecoder.optionBits(bits);
    mostLowBits = Math.min(bits - 1, (1 << optionBits) - 3);
    max = (1L << bits) - 1;
    samples = new long[(line + block - 1) / block * block];
  }

  /** Returns the array in which to put the samples of the next line. */
  long[] samples() {
    return samples;
  }

  /** Encodes so many samples as a whole line, unless one of them has too many bits. */
  boolean line(int count) {
    long all = 0;
    for (int i = 0; i < count; i++) {
      all |= samples[i];
    }
    if (all > max) {
      return false;
    }
    for (int i = count - 1; predicted && i > 0; i--) {
      samples[i] = map(samples[i - 1], samples[i]);
    }
    Arrays.fill(samples, count, samples.length, 0);
    for (int start = 0; start < samples.length; ) {
      long sum = sum(start, 0);
      start = sum == 0 ? zeroBlocks(start) : codedBlock(start, sum);
    }
    return true;
  }

  /** Numbers the values by their distance from the last one, those below first. */
  private long map(long last, long value) {
    long room = Math.min(last, max - last);
    long step = value - last;
    return Math.abs(step) <= room ? (step << 1) ^ (step >> 63) : room + Math.abs(step);
  }

  /**
   * Returns where a block's coded samples begin: the first of a predicted line is kept as it is.
   */
  private int first(int start) {
    return predicted && start == 0 ? 1 : start;
  }

  private long sum(int start, int shift) {
    long sum = 0;
    for (int i = first(start); i < start + block; i++) {
      sum += samples[i] >>> shift;
    }
    return sum;
  }

  private void begin(int start, int option, int length) {
    output.write(option, length);
    if (first(start) != start) {
      output.write(samples[0], bits);
    }
  }

  private int zeroBlocks(int start) {
    int segment = RiceDecoder.SEGMENT_BLOCKS * block;
    int limit = Math.min(samples.length, (start / segment + 1) * segment);
    int end = start + block;
    while (end < limit && sum(end, 0) == 0) {
      end += block;
    }
    int blocks = (end - start) / block;
    int rest = RiceDecoder.REST_OF_SEGMENT;
    begin(start, 0, optionBits + 1);
    output.zeros(blocks < rest ? blocks - 1 : end == limit ? rest - 1 : blocks);
    return end;
  }

  private int codedBlock(int start, long sum) {
    int from = first(start);
    int end = start + block;
    long split = chooseSplit(start);
    long plain = (long) (end - from) * bits;
    if (sum <= 2L * block && pairsLength(start) < Math.min(split, plain)) {
      begin(start, 1, optionBits + 1);
      for (int i = start; i < end; i += 2) {
        output.zeros(pair(i));
      }
    } else if (plain <= split) {
      begin(start, (1 << optionBits) - 1, optionBits);
      for (int i = from; i < end; i++) {
        output.write(samples[i], bits);
      }
    } else {
      begin(start, lowBits + 1, optionBits);
      for (int i = from; i < end; i++) {
        output.zeros(samples[i] >>> lowBits);
      }
      for (int i = from; i < end; i++) {
        output.write(samples[i] & ((1L << lowBits) - 1), lowBits);
      }
    }
    return end;
  }

  /** Walks {@link #lowBits} to the one minimum of a block's length, and returns that length. */
  private long chooseSplit(int start) {
    long best = splitLength(start, lowBits);
    int before = lowBits;
    for (int step = 1; step >= -1 && lowBits == before; step -= 2) {
      for (int next = lowBits + step; next >= 0 && next <= mostLowBits; next += step) {
        long length = splitLength(start, next);
        if (length >= best) {
          break;
        }
        best = length;
        lowBits = next;
      }
    }
    return best;
  }

  private long splitLength(int start, int low) {
    return sum(start, low) + (start + block - first(start)) * (low + 1L);
  }

  private long pairsLength(int start) {
    long length = 1;
    for (int i = start; i < start + block; i += 2) {
      if (pairSum(i) > LARGEST_PAIR) {
        return Long.MAX_VALUE;
      }
      length += pair(i) + 1;
    }
    return length;
  }

  private long pairSum(int at) {
    return (first(at) == at ? samples[at] : 0) + samples[at + 1];
  }

  private long pair(int at) {
    long sum = pairSum(at);
    return sum * (sum + 1) / 2 + samples[at + 1];
  }
}
