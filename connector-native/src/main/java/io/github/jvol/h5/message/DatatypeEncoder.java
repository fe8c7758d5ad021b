package io.github.jvol.h5.message;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.model.Name;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.BitfieldType;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.Endian;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.OpaqueType;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.StringType;
import io.github.jvol.type.TimeType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Writes the datatype message (specification IV.A.2.d), in the oldest compact version that can hold
 * the type: 1 or 3, which HDF5 1.8 reads, unless it has revised references or complex numbers.
 */
public final class DatatypeEncoder {
  private static final int MAX_TAG = 248;

  private final Sizes sizes;
  private final Output out;

  private DatatypeEncoder(Sizes sizes) {
    this.sizes = sizes;
    out = new Output(sizes);
  }

  /**
   * Returns the message for a file with these sizes.
   *
   * @throws UnsupportedException if the format has no room for some part of the type
   */
  public static HeaderMessage encode(Datatype type, Sizes sizes) {
    DatatypeEncoder encoder = new DatatypeEncoder(sizes);
    encoder.add(type);
    HeaderMessage.checkSize("the description of a datatype", encoder.out.size());
    return HeaderMessage.of(MessageType.DATATYPE, HeaderMessage.CONSTANT, encoder.out);
  }

  private void add(Datatype type) {
    if (type instanceof IntegerType integer) {
      start(type, order(integer.order()) | (integer.signed() ? 8 : 0));
      out.u16(integer.offset()).u16(integer.precision());
    } else if (type instanceof FloatType real) {
      addFloat(real);
    } else if (type instanceof TimeType time) {
      start(type, order(time.order())).u16(time.precision());
    } else if (type instanceof StringType.Fixed text) {
      start(type, textBits(text));
    } else if (type instanceof StringType.Variable text) {
      start(type, 1 | textBits(text) << 4);
      add(Datatypes.UINT8);
    } else if (type instanceof BitfieldType bits) {
      start(type, order(bits.order())).u16(bits.offset()).u16(bits.precision());
    } else if (type instanceof OpaqueType opaque) {
      addOpaque(opaque);
    } else if (type instanceof CompoundType compound) {
      addCompound(compound);
    } else if (type instanceof ReferenceType reference) {
      start(
          type,
          switch (reference) {
            case OBJECT -> 0;
            case REGION -> 1;
            case REVISED -> 0x12;
          });
    } else if (type instanceof EnumType names) {
      addEnum(names);
    } else if (type instanceof ArrayType array) {
      start(type, 0).u8(array.dims().size());
      array.dims().forEach(out::i32);
      add(array.base());
    } else {
      start(type, type instanceof ComplexType ? 1 : 0);
      add(type.parts().get(0));
    }
  }

  private Output start(Datatype type, int bits) {
    int number =
        switch (type.typeClass()) {
          case INTEGER -> 0;
          case FLOAT -> 1;
          case TIME -> 2;
          case STRING -> type.isPlain() ? 3 : 9;
          case BITFIELD -> 4;
          case OPAQUE -> 5;
          case COMPOUND -> 6;
          case REFERENCE -> 7;
          case ENUM -> 8;
          case VLEN -> 9;
          case ARRAY -> 10;
          case COMPLEX -> 11;
        };
    return out.u8(number | version(type) << 4).unsigned(bits, 3).unsigned(storedSize(type), 4);
  }

  /** libhdf5 wants a type's version to be at least that of its parts. */
  private static int version(Datatype type) {
    int version =
        switch (type.typeClass()) {
          case COMPOUND, ENUM, ARRAY -> 3;
          case COMPLEX -> 5;
          case FLOAT -> ((FloatType) type).order() == Endian.VAX ? 3 : 1;
          default -> type == ReferenceType.REVISED ? 4 : 1;
        };
    for (Datatype part : type.parts()) {
      version = Math.max(version, version(part));
    }
    return version;
  }

  private long storedSize(Datatype type) {
    if (type.isPlain()) {
      return type.size();
    }
    if (type instanceof CompoundType compound) {
      long size = compound.size();
      for (Datatype member : compound.parts()) {
        size += storedSize(member) - member.size();
      }
      return size;
    }
    if (type instanceof ArrayType array) {
      return array.count() * storedSize(array.base());
    }
    if (type instanceof ReferenceType reference) {
      return sizes.offsets()
          + switch (reference) {
            case OBJECT -> 0L;
            case REGION -> 4L;
            case REVISED -> 10L;
          };
    }
    return sizes.offsets() + 8L;
  }

  private void addFloat(FloatType type) {
    int normalization = DatatypeMessage.NORMALIZATIONS.indexOf(type.normalization());
    if (type.signAt() > 0xFF) {
      throw new UnsupportedException("HDF5 cannot describe a float whose sign is past bit 255");
    }
    start(type, order(type.order()) | normalization << 4 | type.signAt() << 8);
    out.u16(type.offset()).u16(type.precision());
    out.u8(type.exponentAt()).u8(type.exponentBits());
    out.u8(type.mantissaAt()).u8(type.mantissaBits()).unsigned(type.bias(), 4);
  }

  private void addOpaque(OpaqueType type) {
    byte[] tag = Name.of(type.tag()).bytes();
    if (tag.length > MAX_TAG) {
      throw new UnsupportedException(
          "an opaque type's tag has at most " + MAX_TAG + " bytes in HDF5, not " + tag.length);
    }
    int padded = (tag.length + 7) & -8;
    start(type, padded).bytes(tag).zeros(padded - tag.length);
  }

  private void addCompound(CompoundType type) {
    Map<String, Long> offsets = new HashMap<>();
    long shift = 0;
    for (CompoundType.Member member : type.membersByOffset()) {
      offsets.put(member.name(), member.offset() + shift);
      shift += storedSize(member.type()) - member.type().size();
    }
    start(type, type.members().size());
    for (CompoundType.Member member : type.members()) {
      long offset = Objects.requireNonNull(offsets.get(member.name()));
      addName(member.name()).unsigned(offset, Sizes.bytesFor(type.size() + shift));
      add(member.type());
    }
  }

  private void addEnum(EnumType type) {
    IntegerType base = type.base();
    start(type, type.constants().size());
    add(base);
    type.constants().forEach(constant -> addName(constant.name()));
    for (EnumType.Constant constant : type.constants()) {
      byte[] bytes = new byte[base.size()];
      for (int i = 0;
          i < (base.signed() ? base.precision() : Math.min(64, base.precision()));
          i++) {
        int bit = base.offset() + i;
        int at = base.order() == Endian.BIG ? bytes.length - 1 - bit / 8 : bit / 8;
        bytes[at] |= (byte) ((constant.value() >> Math.min(63, i) & 1) << bit % 8);
      }
      out.bytes(bytes);
    }
  }

  private Output addName(String name) {
    return out.bytes(Name.of(name).bytes()).u8(0);
  }

  private static int order(Endian order) {
    return switch (order) {
      case LITTLE -> 0;
      case BIG -> 1;
      case VAX -> 0x41;
    };
  }

  private static int textBits(StringType type) {
    return DatatypeMessage.PADDINGS.indexOf(type.padding())
        | DatatypeMessage.ENCODINGS.indexOf(type.encoding()) << 4;
  }
}
