package io.github.jvol.connectors.filter;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.type.BitfieldType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import java.nio.ByteOrder;

/**
 * The parameters of szip.
 *
 * @param options flags, of which the byte order and the prediction matter to the data
 * @param block the pixels that share a code
 * @param pixelBits the bits of a pixel
 * @param line the pixels between two fresh starts
 */
record SzipParameters(int options, int block, int pixelBits, int line) {
  private static final int ALLOW_K13 = 1;
  private static final int CHIP = 2;
  private static final int LITTLE_ENDIAN = 8;
  private static final int BIG_ENDIAN = 16;
  static final int NEAREST_NEIGHBOUR = 32;
  private static final int NO_HEADER = 128;

  /** The limits of the HDF5 library for a new dataset; its codec reads up to the next two. */
  private static final int MAX_NEW_BLOCK = 32;

  private static final int MAX_NEW_BLOCKS_IN_LINE = 128;
  private static final int MAX_BLOCK = 64;
  private static final int MAX_BLOCKS_IN_LINE = 4096;

  static SzipParameters of(FilterSpec spec) {
    return new SzipParameters(
        spec.parameter(0, 0), spec.parameter(1, 0), spec.parameter(2, 0), spec.parameter(3, 0));
  }

  /**
   * Returns what the HDF5 library derives from the two values that a user chooses. Where it would
   * refuse, other types are coded as bytes, and a small chunk gets smaller blocks.
   */
  static SzipParameters choose(int options, int block, Datatype type, Shape chunk) {
    checkBlock(block);
    IntegerType pixel = pixel(type);
    int precision = pixel.offset() == 0 ? pixel.precision() : 8 * pixel.size();
    int pixelBits = precision > 32 ? 64 : precision > 24 ? 32 : precision;
    long pixelsInElement = type.size() / pixel.size();
    long count = chunk.count() * pixelsInElement;
    long row = chunk.dim(chunk.rank() - 1) * pixelsInElement;
    int fitting = (int) Math.max(2, Math.min(block, count & -2));
    long line = Math.min(row < fitting ? count : row, (long) fitting * MAX_NEW_BLOCKS_IN_LINE);
    int order = pixel.order() == Endian.BIG ? BIG_ENDIAN : LITTLE_ENDIAN;
    return new SzipParameters(
        (options & ~(CHIP | LITTLE_ENDIAN | BIG_ENDIAN)) | ALLOW_K13 | NO_HEADER | order,
        fitting,
        pixelBits,
        (int) Math.max(fitting, line));
  }

  static int checkBlock(int block) {
    if (block < 2 || block > MAX_NEW_BLOCK || block % 2 != 0) {
      throw new InvalidException(
          "a block of szip is an even number of 2 to 32 pixels, not " + block);
    }
    return block;
  }

  private static IntegerType pixel(Datatype type) {
    IntegerType bytes = new IntegerType(1, Endian.LITTLE, false, 0, 8);
    if (type.size() > 8 || Integer.bitCount(type.size()) != 1) {
      return bytes;
    } else if (type instanceof FloatType real && real.order() != Endian.VAX) {
      return new IntegerType(real.size(), real.order(), false, real.offset(), real.precision());
    } else if (type instanceof EnumType constants) {
      return constants.base();
    } else if (type instanceof BitfieldType field) {
      return field.asInteger();
    }
    return type instanceof IntegerType integer ? integer : bytes;
  }

  boolean isValid() {
    return block >= 2
        && block <= MAX_BLOCK
        && block % 2 == 0
        && bits() >= 1
        && bits() <= 32
        && line >= 1
        && line <= block * MAX_BLOCKS_IN_LINE;
  }

  /** Tells whether pixels are so wide that they are shuffled, and coded as bytes. */
  boolean isShuffled() {
    return pixelBits == 32 || pixelBits == 64;
  }

  boolean isPredicted() {
    return (options & NEAREST_NEIGHBOUR) != 0;
  }

  ByteOrder order() {
    return (options & BIG_ENDIAN) != 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  /** Returns the bits of a sample, which is what the code sees. */
  int bits() {
    return isShuffled() ? 8 : pixelBits;
  }

  /** Returns the bytes of a sample. */
  int width() {
    return bits() > 16 ? 4 : bits() > 8 ? 2 : 1;
  }
}
