package io.github.jvol.type;

import org.jspecify.annotations.Nullable;

/**
 * An integer of any width.
 *
 * @param size the bytes it takes
 * @param order the order of those bytes
 * @param signed whether it is in two's complement
 * @param offset the position of its lowest significant bit
 * @param precision the number of significant bits
 */
public record IntegerType(int size, Endian order, boolean signed, int offset, int precision)
    implements Datatype {
  /** Checks that the bits fit the size. */
  public IntegerType {
    Fields.checkField("an integer", size, offset, precision);
    Fields.checkNotVax(order);
  }

  /** Returns a little-endian integer that uses all its bits. */
  public static IntegerType of(int size, boolean signed) {
    return new IntegerType(size, Endian.LITTLE, signed, 0, 8 * size);
  }

  /** Returns this type in another byte order. */
  public IntegerType withOrder(Endian order) {
    return new IntegerType(size, order, signed, offset, precision);
  }

  @Override
  public TypeClass typeClass() {
    return TypeClass.INTEGER;
  }

  @Override
  public String toString() {
    return Fields.describe(signed ? "int" : "uint", size, order, offset, precision);
  }

  /** Written out, since the generated one is slow to link. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IntegerType type
        && size == type.size
        && order == type.order
        && signed == type.signed
        && offset == type.offset
        && precision == type.precision;
  }

  @Override
  public int hashCode() {
    return 4 * precision + (order == Endian.LITTLE ? 0 : 2) + (signed ? 1 : 0);
  }
}
