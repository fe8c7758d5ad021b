package io.github.jvol.h5.message;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.message.StoredType.Part;
import io.github.jvol.model.Text;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.BitfieldType;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.FloatType.Normalization;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.OpaqueType;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.SequenceType;
import io.github.jvol.type.StringType;
import io.github.jvol.type.StringType.Encoding;
import io.github.jvol.type.StringType.Padding;
import io.github.jvol.type.TimeType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/** The datatype message, versions 1 to 5 (specification IV.A.2.d). */
public final class DatatypeMessage {
  // The position in each list is the number that a file has.
  static final List<Normalization> NORMALIZATIONS =
      List.of(Normalization.NONE, Normalization.STORED, Normalization.IMPLIED);
  static final List<Padding> PADDINGS =
      List.of(Padding.NULL_TERMINATED, Padding.NULL_PADDED, Padding.SPACE_PADDED);
  static final List<Encoding> ENCODINGS = List.of(Encoding.ASCII, Encoding.UTF8);

  private static final int MAX_DEPTH = 128;
  private static final int MAX_SLOTS = 1 << 20;

  /**
   * A type, with the size that its message declares and the number of its slots. Offsets in a
   * compound are declared for those sizes, so they shift where a slot's real size differs.
   */
  private record Parsed(StoredType stored, long declared, long slots) {
    Datatype type() {
      return stored.type();
    }
  }

  private record Field(String name, long offset, Parsed parsed) {}

  private final Cursor in;
  private int depth;

  private DatatypeMessage(Cursor in) {
    this.in = in;
  }

  /** Reads a type, and leaves the cursor after it. */
  public static StoredType read(Cursor in) {
    return in.valid(() -> new DatatypeMessage(in).next().stored());
  }

  private Parsed next() {
    if (++depth > MAX_DEPTH) {
      throw in.unsupported("nests types more than " + MAX_DEPTH + " deep");
    }
    int word = in.i32();
    int version = in.checkVersion(word >> 4 & 0xF, 1, 5);
    int bits = word >>> 8;
    int size = Math.toIntExact(in.u32());
    Endian order = (bits & 1) == 0 ? Endian.LITTLE : Endian.BIG;
    Parsed parsed =
        switch (word & 0xF) {
          case 0 -> plain(new IntegerType(size, order, (bits & 8) != 0, in.u16(), in.u16()));
          case 1 ->
              plain(
                  floatingPoint(
                      size, version >= 3 && (bits & 0x40) != 0 ? Endian.VAX : order, bits));
          case 2 -> plain(new TimeType(size, order, in.u16()));
          case 3 -> plain(new StringType.Fixed(size, padding(bits), encoding(bits >> 4)));
          case 4 -> plain(new BitfieldType(size, order, in.u16(), in.u16()));
          case 5 -> plain(new OpaqueType(size, Text.decode(in.padded(bits & 0xFF))));
          case 6 -> compound(version, size, bits & 0xFFFF);
          case 7 -> reference(size, bits & 0xF);
          case 8 -> plain(enumeration(version, bits & 0xFFFF));
          case 9 -> variableLength(size, bits);
          case 10 -> array(version);
          case 11 -> plain(complex(bits));
          default -> throw in.unsupported("has the unknown class " + (word & 0xF));
        };
    if (parsed.declared() != size) {
      throw in.corrupt("gives " + size + " bytes to the type " + parsed.type());
    }
    if (parsed.slots() > MAX_SLOTS) {
      throw in.unsupported("has more than " + MAX_SLOTS + " variable parts in one element");
    }
    depth--;
    return parsed;
  }

  private static Parsed plain(Datatype type) {
    return new Parsed(StoredType.plain(type), type.size(), 0);
  }

  private FloatType floatingPoint(int size, Endian order, int bits) {
    Normalization normalization =
        choice(NORMALIZATIONS, bits >> 4 & 3, "normalization of the mantissa");
    return new FloatType(
        size,
        order,
        in.u16(),
        in.u16(),
        bits >> 8 & 0xFF,
        in.u8(),
        in.u8(),
        in.u8(),
        in.u8(),
        in.u32(),
        normalization);
  }

  private Padding padding(int bits) {
    return choice(PADDINGS, bits & 0xF, "string padding");
  }

  private Encoding encoding(int bits) {
    return choice(ENCODINGS, bits & 0xF, "character set");
  }

  private <T> T choice(List<T> choices, int number, String what) {
    if (number >= choices.size()) {
      throw in.corrupt("has the unknown " + what + " " + number);
    }
    return choices.get(number);
  }

  private String name(int version) {
    byte[] name = in.terminated();
    in.skip(version < 3 ? -(name.length + 1) & 7 : 0);
    return Text.decode(name);
  }

  private Parsed compound(int version, int size, int count) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String name = name(version);
      long offset = in.unsigned(version < 3 ? 4 : Sizes.bytesFor(size));
      fields.add(new Field(name, offset, version == 1 ? memberWithDimensions() : next()));
    }
    List<Field> byOffset = new ArrayList<>(fields);
    byOffset.sort(Comparator.comparingLong(Field::offset));
    var members = new IdentityHashMap<Field, CompoundType.Member>();
    List<Part> parts = new ArrayList<>();
    long shift = 0;
    long storedShift = 0;
    long slots = 0;
    for (Field field : byOffset) {
      Parsed member = field.parsed();
      int offset = Math.toIntExact(field.offset() + shift);
      members.put(field, new CompoundType.Member(field.name(), offset, member.type()));
      parts.add(new Part(offset, Math.toIntExact(field.offset() + storedShift), member.stored()));
      shift += member.type().size() - member.declared();
      storedShift += member.stored().size() - member.declared();
      slots += member.slots();
    }
    Datatype type =
        new CompoundType(Math.toIntExact(size + shift), fields.stream().map(members::get).toList());
    return new Parsed(
        new StoredType(
            type, Math.toIntExact(size + storedShift), slots == 0 ? List.of() : List.copyOf(parts)),
        size,
        slots);
  }

  /** Before there was an array class, a member had up to four dimensions of its own. */
  private Parsed memberWithDimensions() {
    int rank = in.u8();
    List<Integer> dims = dimensions(in.skip(11).slice(16), rank);
    return rank == 0 ? next() : arrayOf(next(), dims);
  }

  private static List<Integer> dimensions(Cursor in, int rank) {
    List<Integer> dims = new ArrayList<>();
    for (int d = 0; d < rank; d++) {
      dims.add(in.i32());
    }
    return dims;
  }

  private Parsed array(int version) {
    int rank = in.u8();
    List<Integer> dims = dimensions(in.skip(version < 3 ? 3 : 0), rank);
    in.skip(version < 3 ? 4L * rank : 0);
    return arrayOf(next(), dims);
  }

  private static Parsed arrayOf(Parsed base, List<Integer> dims) {
    ArrayType type = new ArrayType(base.type(), dims);
    int count = type.count();
    List<Part> parts = base.slots() == 0 ? List.of() : List.of(new Part(0, 0, base.stored()));
    return new Parsed(
        new StoredType(type, Math.multiplyExact(count, base.stored().size()), parts),
        count * base.declared(),
        count * base.slots());
  }

  private Parsed reference(int size, int kind) {
    ReferenceType type =
        switch (kind) {
          case 0 -> ReferenceType.OBJECT;
          case 1 -> ReferenceType.REGION;
          case 2, 3, 4 -> ReferenceType.REVISED;
          default -> throw in.unsupported("has the unknown kind of reference " + kind);
        };
    if (size < Math.min(8, in.sizes().offsets())) {
      throw in.corrupt("gives " + size + " bytes to a reference");
    }
    return new Parsed(new StoredType(type, size, List.of()), size, 1);
  }

  private EnumType enumeration(int version, int count) {
    if (!(next().type() instanceof IntegerType base)) {
      throw in.corrupt("has an enum whose base is not an integer");
    }
    List<String> names = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      names.add(name(version));
    }
    List<EnumType.Constant> constants = new ArrayList<>();
    for (String name : names) {
      constants.add(new EnumType.Constant(name, constant(base)));
    }
    return new EnumType(base, constants);
  }

  private long constant(IntegerType base) {
    byte[] bytes = in.bytes(base.size());
    int bits = Math.min(64, base.precision());
    long value = 0;
    for (int i = 0; i < bits; i++) {
      int bit = base.offset() + i;
      int at = base.order() == Endian.BIG ? bytes.length - 1 - bit / 8 : bit / 8;
      value |= (long) (bytes[at] >> (bit % 8) & 1) << i;
    }
    return base.signed() ? value << (64 - bits) >> (64 - bits) : value;
  }

  private Parsed variableLength(int size, int bits) {
    Parsed base = next();
    int stored = 8 + in.sizes().offsets();
    StoredType type =
        (bits & 0xF) == 1
            ? new StoredType(
                new StringType.Variable(padding(bits >> 4), encoding(bits >> 8)), stored, List.of())
            : new StoredType(
                new SequenceType(base.type()), stored, List.of(new Part(0, 0, base.stored())));
    return new Parsed(type, size, 1);
  }

  private ComplexType complex(int bits) {
    if ((bits & 7) != 1 || !(next().type() instanceof FloatType base)) {
      throw in.unsupported("has a complex number that is not two like floats in rectangular form");
    }
    return new ComplexType(base);
  }
}
