package io.github.jvol.codecs;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;

/**
 * ZFP's header, which the HDF5 filter keeps in its parameters, after one with version numbers.
 *
 * @param order that of the machine which wrote it, and so of the dataset's type
 * @param floats whether the values are floats, and not integers
 * @param size the bytes of a value
 * @param shape the chunk's 1 to 4 dimensions that are larger than 1
 */
record ZfpHeader(ByteOrder order, boolean floats, int size, Shape shape, Mode mode) {
  private static final int MAGIC = 'z' | 'f' << 8 | 'p' << 16;
  private static final int CODEC = 5;
  private static final int SHAPE_BITS = 48;

  /**
   * What ends a block. Fixed rate, precision and accuracy each set one of these limits.
   *
   * @param minBits the length to which a block is padded
   * @param maxBits the length at which it is cut
   * @param planes the most bit planes
   * @param minExponent that of the least plane which is kept of floats
   */
  record Mode(int minBits, int maxBits, int planes, int minExponent) {
    private static final int ALL_BITS = 16658;
    private static final int ALL_PLANES = 64;
    private static final int LEAST_EXPONENT = -1074;

    /** The short form counts through the rates, the precisions, and then the exponents. */
    private static final int FIRST_PRECISION = 2048;

    private static final int REVERSIBLE = FIRST_PRECISION + 128;
    private static final int LONG_FORM = 4095;
    private static final int LONG_FORM_EXPONENT_BIAS = 16495;

    /** An exponent below any float's marks the lossless mode. */
    boolean isReversible() {
      return minExponent < LEAST_EXPONENT;
    }

    private static Mode read(LowBitsFirst in) {
      int code = (int) in.read(12);
      if (code < FIRST_PRECISION) {
        return new Mode(code + 1, code + 1, ALL_PLANES, LEAST_EXPONENT);
      } else if (code < REVERSIBLE) {
        return new Mode(1, ALL_BITS, code - FIRST_PRECISION + 1, LEAST_EXPONENT);
      } else if (code < LONG_FORM) {
        return new Mode(1, ALL_BITS, ALL_PLANES, LEAST_EXPONENT - 1 + code - REVERSIBLE);
      }
      return new Mode(
          (int) in.read(15) + 1,
          (int) in.read(15) + 1,
          (int) in.read(7) + 1,
          (int) in.read(15) - LONG_FORM_EXPONENT_BIAS);
    }
  }

  static ZfpHeader of(FilterSpec spec) throws DataFormatException {
    ByteOrder order =
        (spec.parameter(1, 0) & 0xFFFFFF) == MAGIC ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    ByteBuffer bytes = ByteBuffer.allocate(4 * spec.parameters().size()).order(order);
    spec.parameters().stream().skip(1).forEach(bytes::putInt);
    LowBitsFirst in = new LowBitsFirst(bytes.flip());
    if (in.read(24) != MAGIC) {
      throw new DataFormatException("its parameters " + spec.parameters() + " are no ZFP header");
    }
    long codec = in.read(8);
    if (codec != CODEC) {
      throw new UnsupportedException("zfp's format " + codec + " cannot be read, only " + CODEC);
    }
    int size = in.bit() ? Long.BYTES : Integer.BYTES;
    boolean floats = in.bit();
    long[] dims = new long[(int) in.read(2) + 1];
    for (int d = dims.length - 1; d >= 0; d--) {
      dims[d] = in.read(SHAPE_BITS / dims.length) + 1;
    }
    Mode mode = Mode.read(in);
    if (in.remaining() < 0 || mode.minBits > mode.maxBits || mode.planes > Mode.ALL_PLANES) {
      throw new DataFormatException("its parameters " + spec.parameters() + " are not valid");
    }
    return new ZfpHeader(order, floats, size, Shape.of(dims), mode);
  }

  long bytes() {
    return shape.count() * size;
  }
}
