package io.github.jvol.h5.view;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.Elements;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.SequenceType;
import io.github.jvol.type.StringType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns one element of a virtual dataset's source into the virtual dataset's type. That is part of
 * what the dataset holds, so the rules are libhdf5's, not the API's: numbers are clipped to their
 * new range, strings are cut, and members and enum constants are matched by name.
 */
@FunctionalInterface
interface SourceConversion {
  /** Converts the element at a byte position into a place whose bytes are zero. */
  void apply(Elements from, int at, Elements into, int to);

  /** Returns a sink for elements of one type that hands them on in another. */
  static ElementSink converting(Datatype source, Datatype target, ElementSink sink) {
    if (source.equals(target)) {
      return sink;
    }
    SourceConversion conversion = between(source, target);
    int most = Math.max(1, (64 << 10) / target.size());
    return (index, from, first, step, count) -> {
      for (int done = 0; done < count; ) {
        int length = step == 0 ? count : Math.min(most, count - done);
        Elements batch = Elements.allocate(target, step == 0 ? 1 : length);
        conversion.applyToAll(from, first + done * step, step, batch);
        sink.put(index + done, batch, 0, step == 0 ? 0 : 1, length);
        done += length;
      }
    };
  }

  private void applyToAll(Elements from, int first, int step, Elements into) {
    int fromSize = from.type().size();
    int size = into.type().size();
    for (int i = 0; i < into.count(); i++) {
      apply(from, (first + i * step) * fromSize, into, i * size);
    }
  }

  private static SourceConversion between(Datatype source, Datatype target) {
    if (source.equals(target) && source.isPlain()) {
      return (from, at, into, to) -> into.bytes().put(to, from.bytes(), at, target.size());
    } else if (source instanceof CompoundType a && target instanceof CompoundType b) {
      return members(a, b);
    } else if (source instanceof ArrayType a
        && target instanceof ArrayType b
        && a.dims().equals(b.dims())) {
      return repeated(a.base(), b.base(), a.count());
    } else if (source instanceof ComplexType a && target instanceof ComplexType b) {
      return repeated(a.base(), b.base(), 2);
    } else if (source instanceof ComplexType a) {
      return between(a.base(), target);
    } else if (target instanceof ComplexType b) {
      return between(source, b.base());
    } else if (source instanceof SequenceType a && target instanceof SequenceType b) {
      return sequence(between(a.base(), b.base()), b.base());
    } else if (source instanceof StringType.Variable && target instanceof StringType.Variable) {
      return (from, at, into, to) -> into.setString(to, from.string(at));
    } else if (source instanceof StringType.Fixed a && target instanceof StringType.Fixed b) {
      return string(a, b);
    } else if (source instanceof ReferenceType
        && (source == target || target == ReferenceType.REVISED)) {
      return (from, at, into, to) -> into.setReference(to, from.reference(at));
    }
    SourceConversion numbers = NumberConversions.between(source, target);
    if (numbers == null) {
      throw new UnsupportedException(
          "a virtual source of " + source + " cannot be converted to " + target);
    }
    return numbers;
  }

  private static SourceConversion members(CompoundType source, CompoundType target) {
    record Step(int at, SourceConversion conversion, int to) {}
    List<Step> steps = new ArrayList<>();
    for (CompoundType.Member b : target.members()) {
      source
          .member(b.name())
          .ifPresent(a -> steps.add(new Step(a.offset(), between(a.type(), b.type()), b.offset())));
    }
    return (from, at, into, to) -> {
      for (Step step : steps) {
        step.conversion().apply(from, at + step.at(), into, to + step.to());
      }
    };
  }

  private static SourceConversion repeated(Datatype source, Datatype target, int count) {
    SourceConversion each = between(source, target);
    return (from, at, into, to) -> {
      for (int i = 0; i < count; i++) {
        each.apply(from, at + i * source.size(), into, to + i * target.size());
      }
    };
  }

  private static SourceConversion sequence(SourceConversion each, Datatype base) {
    return (from, at, into, to) -> {
      Elements values = from.sequence(at);
      if (values != null) {
        Elements converted = Elements.allocate(base, values.count());
        each.applyToAll(values, 0, 1, converted);
        into.setSequence(to, converted);
      }
    };
  }

  private static SourceConversion string(StringType.Fixed source, StringType.Fixed target) {
    int room = target.size() - (target.padding() == StringType.Padding.NULL_TERMINATED ? 1 : 0);
    byte pad = (byte) (target.padding() == StringType.Padding.SPACE_PADDED ? ' ' : 0);
    return (from, at, into, to) -> {
      int length = Math.min(room, textLength(source, from.bytes(), at));
      into.bytes().put(to, from.bytes(), at, length);
      for (int i = length; i < room; i++) {
        into.bytes().put(to + i, pad);
      }
    };
  }

  private static int textLength(StringType.Fixed type, ByteBuffer bytes, int at) {
    int length = 0;
    if (type.padding() == StringType.Padding.SPACE_PADDED) {
      length = type.size();
      while (length > 0 && bytes.get(at + length - 1) == ' ') {
        length--;
      }
    } else {
      while (length < type.size() && bytes.get(at + length) != 0) {
        length++;
      }
    }
    return length;
  }
}
