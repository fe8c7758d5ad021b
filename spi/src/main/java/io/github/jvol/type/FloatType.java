package io.github.jvol.type;

import org.jspecify.annotations.Nullable;

/** A binary floating-point number of any layout. Positions count from the element's lowest bit. */
public record FloatType(
    int size,
    Endian order,
    int offset,
    int precision,
    int signAt,
    int exponentAt,
    int exponentBits,
    int mantissaAt,
    int mantissaBits,
    long bias,
    Normalization normalization)
    implements Datatype {

  /** How the mantissa's leading bit is kept. */
  public enum Normalization {
    /** It is stored, and may be anything. */
    NONE,
    /** It is stored, and set except in zero. */
    STORED,
    /** It is implied, as in IEEE 754. */
    IMPLIED
  }

  /** Checks that every field fits the size. */
  public FloatType {
    Fields.checkField("a float", size, offset, precision);
    Fields.checkField("a sign", size, signAt, 1);
    Fields.checkField("an exponent", size, exponentAt, exponentBits);
    Fields.checkField("a mantissa", size, mantissaAt, mantissaBits);
  }

  /** Returns a little-endian float laid out in IEEE 754's way, with so many exponent bits. */
  public static FloatType of(int size, int exponentBits) {
    int bits = 8 * size;
    int mantissa = bits - 1 - exponentBits;
    long bias = (1L << (exponentBits - 1)) - 1;
    return new FloatType(
        size,
        Endian.LITTLE,
        0,
        bits,
        bits - 1,
        mantissa,
        exponentBits,
        0,
        mantissa,
        bias,
        Normalization.IMPLIED);
  }

  /** Returns this type in another byte order. */
  public FloatType withOrder(Endian order) {
    return new FloatType(
        size,
        order,
        offset,
        precision,
        signAt,
        exponentAt,
        exponentBits,
        mantissaAt,
        mantissaBits,
        bias,
        normalization);
  }

  /** Tells whether this is IEEE 754's binary16, binary32 or binary64, in either byte order. */
  public boolean isIeee() {
    return order != Endian.VAX
        && normalization == Normalization.IMPLIED
        && exponentBits == (size == 2 ? 5 : size == 4 ? 8 : size == 8 ? 11 : 0)
        && signAt == 8 * size - 1
        && mantissaAt == 0
        && mantissaBits == signAt - exponentBits
        && exponentAt == mantissaBits
        && bias == (1L << (exponentBits - 1)) - 1;
  }

  @Override
  public TypeClass typeClass() {
    return TypeClass.FLOAT;
  }

  @Override
  public String toString() {
    String name = "float" + 8L * size + order.suffix();
    return isIeee() ? name : name + "(e" + exponentBits + "m" + mantissaBits + ")";
  }

  /** Written out, since the generated one is slow to link. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FloatType type
        && size == type.size
        && order == type.order
        && offset == type.offset
        && precision == type.precision
        && signAt == type.signAt
        && exponentAt == type.exponentAt
        && exponentBits == type.exponentBits
        && mantissaAt == type.mantissaAt
        && mantissaBits == type.mantissaBits
        && bias == type.bias
        && normalization == type.normalization;
  }

  @Override
  public int hashCode() {
    return 31 * (31 * size + exponentBits) + (order == Endian.LITTLE ? 0 : 1);
  }
}
