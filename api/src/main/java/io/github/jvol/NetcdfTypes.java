package io.github.jvol;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT64;
import static io.github.jvol.type.Datatypes.INT8;
import static io.github.jvol.type.Datatypes.STRING;
import static io.github.jvol.type.Datatypes.UINT16;
import static io.github.jvol.type.Datatypes.UINT32;
import static io.github.jvol.type.Datatypes.UINT64;
import static io.github.jvol.type.Datatypes.UINT8;

import io.github.jvol.convert.Strings;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.StringType;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** netCDF's atomic types: which they are, their fill values, and how its text is stored. */
final class NetcdfTypes {
  static final String FILL_VALUE = "_FillValue";

  private static final Set<Datatype> CLASSIC = Set.of(INT8, INT16, INT32, FLOAT32, FLOAT64);

  /** The values that netCDF's readers take as missing where a variable declares none. */
  private static final Map<Datatype, Object> FILLS =
      Map.of(
          INT8,
          -127,
          INT16,
          -32767,
          INT32,
          -Integer.MAX_VALUE,
          INT64,
          Long.MIN_VALUE + 2,
          UINT8,
          255,
          UINT16,
          65535,
          UINT32,
          0xFFFF_FFFFL,
          UINT64,
          BigInteger.ONE.shiftLeft(64).subtract(BigInteger.TWO),
          FLOAT32,
          0x1.Ep122f,
          FLOAT64,
          0x1.Ep122);

  private NetcdfTypes() {}

  private static Datatype littleEndian(Datatype type) {
    if (type instanceof IntegerType integer) {
      return integer.withOrder(Endian.LITTLE);
    }
    return type instanceof FloatType real ? real.withOrder(Endian.LITTLE) : type;
  }

  static boolean isClassic(Datatype type) {
    return type instanceof StringType.Fixed || CLASSIC.contains(littleEndian(type));
  }

  /** Returns netCDF's own fill value, or null if the type is none of its atomic ones. */
  static @Nullable Object fill(Datatype type) {
    boolean text =
        type instanceof StringType.Variable || (type instanceof StringType && type.size() == 1);
    return text ? "" : FILLS.get(littleEndian(type));
  }

  /**
   * Returns the type of a scalar attribute that netCDF reads as characters, if one text is being
   * stored in its file. Null leaves the text of variable length, which netCDF reads as a string.
   */
  static @Nullable Datatype forText(
      Handle owner, String name, Datatype type, Shape shape, Memory text) {
    NetcdfUpkeep upkeep =
        type.equals(STRING) && shape.count() == 1 ? NetcdfUpkeep.of(owner.scope) : null;
    if (upkeep == null) {
      return null;
    }
    Datatype old =
        name.equals(FILL_VALUE) && ScaleAttributes.isDataset(owner.scope, owner.token)
            ? new Dataset(owner).type()
            : ScaleAttributes.tolerantly(
                    () -> new Attributes(owner).find(name), Optional.<Attribute>empty())
                .map(Attribute::type)
                .orElse(null);
    boolean asString =
        old instanceof StringType ? old instanceof StringType.Variable : shape.rank() > 0;
    if (asString && !upkeep.isClassic()) {
      return null;
    }
    Elements one = Elements.allocate(STRING, 1);
    text.source(STRING, 1).get(0, one, 0, 1, 1);
    return ScaleAttributes.fixedText(Strings.get(STRING, one, 0), 0);
  }
}
