package io.github.jvol.type;

import java.util.List;
import java.util.function.Predicate;

/**
 * The type of one element: its meaning, and its bytes as they cross the SPI. Types are immutable
 * values. {@link Datatypes} has the usual ones.
 *
 * <p>Variable-length strings, sequences and references take a <em>slot</em> of fixed size in the
 * element. The slot's bytes are zero, and the value travels beside them.
 */
public sealed interface Datatype
    permits ArrayType,
        BitfieldType,
        ComplexType,
        CompoundType,
        EnumType,
        FloatType,
        IntegerType,
        OpaqueType,
        ReferenceType,
        SequenceType,
        StringType,
        TimeType {

  /** Returns the bytes that one element takes. */
  int size();

  /** Returns HDF5's class for this type. */
  TypeClass typeClass();

  /** Returns the types directly inside this one. */
  default List<Datatype> parts() {
    return List.of();
  }

  /** Tells whether this type, or one at any depth inside it, passes the test. */
  default boolean contains(Predicate<Datatype> test) {
    if (test.test(this)) {
      return true;
    }
    for (Datatype part : parts()) {
      if (part.contains(test)) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether the bytes are the whole value: there is no slot anywhere in the type. */
  default boolean isPlain() {
    List<Datatype> parts = parts();
    for (int i = 0; i < parts.size(); i++) {
      if (!parts.get(i).isPlain()) {
        return false;
      }
    }
    return true;
  }
}
