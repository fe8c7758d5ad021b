package io.github.jvol.connectors.filter;

import java.util.Arrays;
import java.util.zip.DataFormatException;

/**
 * The adaptive entropy code of CCSDS 121.0, as szip uses it: a scanline is padded to whole blocks,
 * and is one reference interval.
 */
final class RiceDecoder {
  static final int SEGMENT_BLOCKS = 64;
  static final int REST_OF_SEGMENT = 5;

  private final BitReader input;
  private final int bits;
  private final int block;
  private final boolean predicted;
  private final int optionBits;
  private final long max;
  private final long[] samples;

  RiceDecoder(BitReader input, int bits, int block, int line, boolean predicted) {
    this.input = input;
    this.bits = bits;
    this.block = block;
    this.predicted = predicted;
    optionBits = optionBits(bits);
    max = (1L << bits) - 1;
    samples = new long[(line + block - 1) / block * block];
  }

  /** Returns the length of the number that names a block's code. */
  static int optionBits(int bits) {
    return bits > 16 ? 5 : bits > 8 ? 4 : 3;
  }

  /**
   * Decodes the next line, or the start of the last one, into an array that the next call reuses.
   */
  long[] line(int count) throws DataFormatException {
    for (int at = 0; at < count; ) {
      at = nextBlocks(at);
    }
    for (int i = 0; i < count; i++) {
      if (samples[i] > max) {
        throw new DataFormatException("a sample has more than " + bits + " bits");
      } else if (predicted && i > 0) {
        samples[i] = unmap(samples[i - 1], samples[i]);
      }
    }
    return samples;
  }

  /** Decodes a block, or a run of zero blocks, and returns where it ends. */
  private int nextBlocks(int start) throws DataFormatException {
    int option = (int) input.read(optionBits);
    boolean paired = option == 0 && input.read(1) == 1;
    int at = start;
    int end = start + block;
    if (predicted && start == 0) {
      samples[at++] = input.read(bits);
    }
    if (paired) {
      pairs(at, end);
    } else if (option == 0) {
      end = endOfZeros(start / block) * block;
      Arrays.fill(samples, at, end, 0);
    } else if (option == (1 << optionBits) - 1) {
      for (int i = at; i < end; i++) {
        samples[i] = input.read(bits);
      }
    } else {
      int lowBits = option - 1;
      for (int i = at; i < end; i++) {
        samples[i] = Math.min(input.zeros(), max + 1) << lowBits;
      }
      for (int i = at; i < end; i++) {
        samples[i] |= input.read(lowBits);
      }
    }
    return end;
  }

  /** The second extension: each code counts along the diagonals of the plane of pairs. */
  private void pairs(int start, int end) {
    for (int at = start; at < end; ) {
      long second = input.zeros();
      long sum = 0;
      while (second > sum) {
        second -= ++sum;
      }
      // A reference sample takes the place of the first pair's first half.
      if (at % 2 == 0) {
        samples[at++] = sum - second;
      }
      samples[at++] = second;
    }
  }

  private int endOfZeros(int first) throws DataFormatException {
    int blocks = samples.length / block;
    long code = input.zeros() + 1;
    if (code == REST_OF_SEGMENT) {
      return Math.min(blocks, (first / SEGMENT_BLOCKS + 1) * SEGMENT_BLOCKS);
    }
    long end = first + (code > REST_OF_SEGMENT ? code - 1 : code);
    if (end > blocks) {
      throw new DataFormatException("a run of zeros passes the end of its line");
    }
    return (int) end;
  }

  /** Small codes alternate below and above the last sample; larger ones have only one side left. */
  private long unmap(long last, long code) {
    long room = Math.min(last, max - last);
    if (code <= 2 * room) {
      return code % 2 == 0 ? last + code / 2 : last - (code + 1) / 2;
    }
    return room == last ? code : max - code;
  }
}
