package io.github.jvol.tools.concat;

import com.google.common.primitives.Bytes;
import io.github.jvol.Dataset;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.Endian;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.StringType;
import io.github.jvol.type.StringType.Encoding;
import io.github.jvol.type.StringType.Padding;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the type that holds the values of several others. */
final class CommonType {
  /** Fixed strings are a multiple of this long. */
  static final int STRING_STEP = 64;

  /** Above this, one long string would make every row large, so the length becomes variable. */
  private static final int MAX_FIXED_STRING = 1024;

  private CommonType() {}

  /**
   * Returns the first type if it holds all values of the second, else a wider one in the first's
   * byte order, or null if they are of different kinds. No type holds all of int64 and uint64, or
   * of either and a float; see {@link #dependsOnValues}.
   */
  static @Nullable Datatype join(Datatype first, Datatype second) {
    if (first.equals(second)) {
      return first;
    } else if (isNumber(first) && isNumber(second)) {
      return first instanceof IntegerType a && second instanceof IntegerType b
          ? integer(a, b)
          : floating(first, second);
    } else if (first instanceof EnumType a && second instanceof EnumType b) {
      IntegerType base = integer(a.base(), b.base());
      return base != null && Set.copyOf(a.constants()).equals(Set.copyOf(b.constants()))
          ? new EnumType(base, a.constants())
          : null;
    } else if (first instanceof ArrayType a && second instanceof ArrayType b) {
      Datatype base = isNumber(a.base()) ? join(a.base(), b.base()) : null;
      return base != null && a.dims().equals(b.dims()) ? new ArrayType(base, a.dims()) : null;
    } else if (first instanceof StringType.Fixed a && second instanceof StringType.Fixed b) {
      return new StringType.Fixed(
          Math.max(a.size(), b.size()),
          a.padding() == b.padding() ? a.padding() : Padding.NULL_PADDED,
          encoding(List.of(a, b)));
    } else if (first instanceof StringType.Variable a && second instanceof StringType.Variable b) {
      return new StringType.Variable(a.padding(), encoding(List.of(a, b)));
    } else if (first instanceof CompoundType a && second instanceof CompoundType b) {
      return compound(a, b);
    }
    return null;
  }

  /** Tells whether datasets of two types can be stacked. */
  static boolean suits(Datatype first, Datatype second) {
    return (first instanceof StringType && second instanceof StringType)
        || join(first, second) != null;
  }

  /** Tells whether some values of a type might not fit the one that it was joined into. */
  static boolean dependsOnValues(Datatype type, Datatype joined) {
    return !type.equals(joined)
        && type.contains(part -> part instanceof IntegerType integer && integer.precision() > 53);
  }

  private static boolean isNumber(Datatype type) {
    return type instanceof IntegerType || type instanceof FloatType;
  }

  private static @Nullable IntegerType integer(IntegerType a, IntegerType b) {
    if (Math.max(a.precision(), b.precision()) > 64) {
      return null;
    }
    boolean signed = a.signed() || b.signed();
    int bits = Math.max(bits(a, signed), bits(b, signed));
    int size = bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
    return IntegerType.of(size, signed).withOrder(a.order());
  }

  private static int bits(IntegerType type, boolean signed) {
    return type.precision() + (signed && !type.signed() ? 1 : 0);
  }

  private static @Nullable FloatType floating(Datatype a, Datatype b) {
    Endian order = a instanceof FloatType own ? own.order() : ((IntegerType) a).order();
    for (FloatType type : List.of(Datatypes.FLOAT32, Datatypes.FLOAT64)) {
      if (holds(type, a) && holds(type, b)) {
        return type.withOrder(order == Endian.BIG ? Endian.BIG : Endian.LITTLE);
      }
    }
    return null;
  }

  private static boolean holds(FloatType type, Datatype other) {
    return other instanceof FloatType real
        ? real.mantissaBits() <= type.mantissaBits() && real.exponentBits() <= type.exponentBits()
        : ((IntegerType) other).precision() <= (type.size() == 8 ? 64 : type.mantissaBits() + 1);
  }

  /** Members pair off by name. They keep the first's offsets unless one of them grows. */
  private static @Nullable CompoundType compound(CompoundType a, CompoundType b) {
    List<CompoundType.Member> members = new ArrayList<>();
    boolean same = true;
    int size = 0;
    for (CompoundType.Member member : a.membersByOffset()) {
      Datatype type =
          b.member(member.name()).map(other -> join(member.type(), other.type())).orElse(null);
      if (type == null) {
        return null;
      }
      same &= type.equals(member.type());
      members.add(new CompoundType.Member(member.name(), size, type));
      size += type.size();
    }
    return members.size() != b.members().size() ? null : same ? a : new CompoundType(size, members);
  }

  /** What a dataset's strings need: the bytes of the longest, and whether one has a NUL inside. */
  record Room(int bytes, boolean nul) {
    static final Room NONE = new Room(0, false);

    static Room of(Dataset dataset) {
      return dataset.stream(byte[].class)
          .map(text -> new Room(text.length, Bytes.contains(text, (byte) 0)))
          .reduce(NONE, Room::and);
    }

    Room and(Room other) {
      return other.bytes <= bytes && (nul || !other.nul)
          ? this
          : new Room(Math.max(bytes, other.bytes), nul || other.nul);
    }

    boolean fits(StringType type) {
      return type instanceof StringType.Variable
          ? !nul
          : switch (type.padding()) {
            case NULL_TERMINATED -> !nul && bytes < type.size();
            case NULL_PADDED -> bytes <= type.size();
            // A text that ends in a space would lose it.
            case SPACE_PADDED -> bytes == 0;
          };
    }

    /** Returns 64 bytes with a terminator if that is enough. */
    StringType type(Encoding encoding) {
      return bytes >= MAX_FIXED_STRING && !nul
          ? new StringType.Variable(Padding.NULL_TERMINATED, encoding)
          : new StringType.Fixed(
              (bytes / STRING_STEP + 1) * STRING_STEP,
              nul ? Padding.NULL_PADDED : Padding.NULL_TERMINATED,
              encoding);
    }
  }

  static Encoding encoding(List<? extends Datatype> strings) {
    return strings.stream().anyMatch(type -> ((StringType) type).encoding() == Encoding.UTF8)
        ? Encoding.UTF8
        : Encoding.ASCII;
  }
}
