package io.github.jvol;

import io.github.jvol.convert.FloatCodec;
import io.github.jvol.convert.IntegerCodec;
import io.github.jvol.convert.NumberCodec;
import io.github.jvol.convert.Strings;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Token;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.StringType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The encoding of elements that does not depend on how they are stored. It is the digest's, and
 * goes on to the types that a digest skips, so that these can be compared too.
 */
final class CanonicalEncoding {
  private interface Part {
    void encode(Elements from, int at);
  }

  private final Function<Token, String> paths;
  private final Consumer<ByteBuffer> output;
  private final ByteBuffer pending = ByteBuffer.allocate(32 << 10).order(ByteOrder.LITTLE_ENDIAN);

  /**
   * Encodes to an output. A reference is encoded as the path of its target, empty if it has none.
   */
  CanonicalEncoding(Function<Token, String> paths, Consumer<ByteBuffer> output) {
    this.paths = paths;
    this.output = output;
  }

  /** Encodes a range of a buffer's elements. */
  interface Encoding {
    void encode(Elements from, int first, int count);
  }

  /** Returns the encoding of a type. After each call, the output has all the bytes. */
  Encoding of(Datatype type) {
    Part part = part(type);
    int size = type.size();
    return (from, first, count) -> {
      for (int i = first; i < first + count; i++) {
        part.encode(from, i * size);
      }
      flush();
    };
  }

  private Part part(Datatype type) {
    return switch (type.typeClass()) {
      case INTEGER, BITFIELD, ENUM, TIME, FLOAT -> number(type);
      case STRING -> (from, at) -> counted(Strings.get((StringType) type, from, at));
      case OPAQUE -> (from, at) -> bytes(from.bytes().slice(at, type.size()));
      case REFERENCE -> (from, at) -> reference(from.reference(at));
      case COMPOUND -> compound((CompoundType) type);
      case ARRAY, COMPLEX -> {
        Part base = part(type.parts().get(0));
        int size = type.parts().get(0).size();
        int count = type.size() / size;
        yield (from, at) -> repeat(base, from, at, size, count);
      }
      case VLEN -> {
        Part base = part(type.parts().get(0));
        yield (from, at) -> {
          Elements sequence = from.sequence(at);
          word(sequence == null ? 0 : sequence.count());
          if (sequence != null) {
            repeat(base, sequence, 0, sequence.type().size(), sequence.count());
          }
        };
      }
    };
  }

  private static void repeat(Part part, Elements from, int at, int size, int count) {
    for (int i = 0; i < count; i++) {
      part.encode(from, at + i * size);
    }
  }

  private Part number(Datatype type) {
    NumberCodec codec = NumberCodec.of(type);
    if (codec instanceof IntegerCodec integers) {
      return type.size() <= 8
          ? (from, at) -> word(integers.bits(from.bytes(), at))
          : (from, at) -> counted(integers.getBig(from.bytes(), at).toByteArray());
    }
    FloatCodec floats = (FloatCodec) codec;
    if (Digest.isWide((FloatType) type)) {
      return (from, at) -> counted(floats.significantBits(from.bytes(), at));
    }
    return (from, at) -> word(Double.doubleToLongBits(floats.getDouble(from.bytes(), at)));
  }

  private Part compound(CompoundType type) {
    List<CompoundType.Member> members = type.membersByOffset();
    Part[] parts = members.stream().map(member -> part(member.type())).toArray(Part[]::new);
    int[] offsets = members.stream().mapToInt(CompoundType.Member::offset).toArray();
    return (from, at) -> {
      for (int i = 0; i < parts.length; i++) {
        parts[i].encode(from, at + offsets[i]);
      }
    };
  }

  private void reference(@Nullable Reference reference) {
    String text = "";
    if (reference != null) {
      text =
          reference.file() != null
              ? reference.file() + ":" + reference.target()
              : paths.apply(reference.target());
      if (reference.region() != null || reference.attribute() != null) {
        text += "\0" + reference.region() + "\0" + reference.attribute();
      }
    }
    counted(text.getBytes(StandardCharsets.UTF_8));
  }

  private void word(long value) {
    if (pending.remaining() < Long.BYTES) {
      flush();
    }
    pending.putLong(value);
  }

  private void counted(byte[] bytes) {
    word(bytes.length);
    bytes(ByteBuffer.wrap(bytes));
  }

  private void bytes(ByteBuffer bytes) {
    if (bytes.remaining() <= pending.remaining()) {
      pending.put(bytes);
    } else {
      flush();
      output.accept(bytes);
    }
  }

  private void flush() {
    output.accept(pending.flip());
    pending.clear();
  }
}
