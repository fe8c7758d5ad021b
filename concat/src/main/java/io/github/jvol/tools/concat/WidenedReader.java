package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Memory;
import io.github.jvol.Values;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Slot;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.SequenceType;
import io.github.jvol.type.StringType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Iterator;

/** Reads values as a type that {@link CommonType} has chosen. */
final class WidenedReader {
  private WidenedReader() {}

  /** Fills a buffer, whatever it held, with as many selected elements. */
  static void read(Values from, Selection selection, Elements into) {
    Datatype type = into.type();
    if (type.equals(from.type())) {
      from.read(selection, Memory.of(into));
    } else if (type instanceof StringType string) {
      readStrings(from, selection, string, into, false);
    } else if (type instanceof CompoundType compound) {
      clear(into, (byte) 0);
      for (CompoundType.Member member : compound.members()) {
        Elements values = Elements.allocate(member.type(), into.count());
        read(from.member(member.name()), selection, values);
        scatter(values, into, member.offset());
      }
    } else {
      from.read(selection, numbers(type.parts().isEmpty() ? type : type.parts().get(0), into));
    }
  }

  /** Reads a whole dataset as a type, only to see that every value fits. */
  static void check(Dataset dataset, Datatype type) {
    Shape shape = dataset.shape();
    dataset
        .blocks()
        .forEach(
            block -> read(dataset, block, Elements.allocate(type, block.within(shape).count())));
  }

  private static Memory numbers(Datatype number, Elements elements) {
    Endian order = number instanceof FloatType real ? real.order() : ((IntegerType) number).order();
    ByteBuffer bytes = elements.bytes().slice();
    bytes.order(order == Endian.BIG ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    if (!(number instanceof IntegerType integer)) {
      return Memory.of(number.size() == 4 ? bytes.asFloatBuffer() : bytes.asDoubleBuffer());
    }
    Buffer view =
        switch (integer.size()) {
          case 1 -> bytes;
          case 2 -> bytes.asShortBuffer();
          case 4 -> bytes.asIntBuffer();
          default -> bytes.asLongBuffer();
        };
    return integer.signed() ? Memory.of(view) : Memory.of(view).unsigned();
  }

  static void readStrings(
      Values from, Selection selection, StringType type, Elements into, boolean cut) {
    boolean fixed = type instanceof StringType.Fixed;
    clear(into, (byte) (fixed && type.padding() == StringType.Padding.SPACE_PADDED ? ' ' : 0));
    Iterator<byte[]> texts = from.stream(byte[].class, selection).iterator();
    for (int at = 0; texts.hasNext(); at += type.size()) {
      byte[] text = texts.next();
      if (!fixed) {
        into.setString(at, text);
      } else if (cut || text.length <= type.size()) {
        into.bytes().put(at, text, 0, Math.min(text.length, type.size()));
      } else {
        throw Inputs.changed(from);
      }
    }
  }

  private static void clear(Elements elements, byte pad) {
    ByteBuffer bytes = elements.bytes();
    Arrays.fill(bytes.array(), bytes.arrayOffset(), bytes.arrayOffset() + bytes.capacity(), pad);
  }

  private static void scatter(Elements member, Elements compounds, int offset) {
    int size = member.type().size();
    for (int i = 0; i < member.count(); i++) {
      int from = i * size;
      int to = i * compounds.type().size() + offset;
      compounds.bytes().put(to, member.bytes(), from, size);
      for (Slot slot : member.slots()) {
        if (slot.type() instanceof SequenceType) {
          compounds.setSequence(to + slot.offset(), member.sequence(from + slot.offset()));
        } else {
          compounds.setString(to + slot.offset(), member.string(from + slot.offset()));
        }
      }
    }
  }
}
