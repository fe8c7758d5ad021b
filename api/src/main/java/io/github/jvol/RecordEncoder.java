package io.github.jvol;

import io.github.jvol.convert.NumberCodec;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.Elements;
import io.github.jvol.type.CompoundType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Stores the records of one class as a compound, without boxing their numbers. */
final class RecordEncoder {
  private enum Kind {
    INTEGER(long.class),
    REAL(double.class),
    OBJECT(Object.class);

    final Class<?> passedAs;

    Kind(Class<?> passedAs) {
      this.passedAs = passedAs;
    }

    static Kind of(Class<?> java) {
      if (java == float.class || java == double.class) {
        return REAL;
      }
      return java.isPrimitive() && java != boolean.class && java != char.class ? INTEGER : OBJECT;
    }
  }

  private record Part(
      CompoundType.Member member, Kind kind, MethodHandle accessor, ValueEncoder encoder) {}

  final Class<?> record;
  private final Part[] parts;
  private final Part[] doubtful;

  RecordEncoder(CompoundType type, Class<?> record, CompoundEncoder compound) {
    this.record = record;
    Map<String, Method> accessors = new LinkedHashMap<>();
    for (RecordComponent component : record.getRecordComponents()) {
      accessors.put(
          RecordMapping.nameOf(component), RecordMapping.opened(component.getAccessor(), record));
    }
    compound.checkNames(accessors.keySet());
    parts = new Part[type.members().size()];
    List<Part> mayNotFit = new ArrayList<>();
    for (int i = 0; i < parts.length; i++) {
      CompoundType.Member member = type.members().get(i);
      Method accessor = Objects.requireNonNull(accessors.get(member.name()));
      parts[i] = part(member, accessor, compound.encoders.get(i));
      if (parts[i].kind() == Kind.OBJECT
          || !JavaTypes.of(accessor.getReturnType()).equals(member.type())) {
        mayNotFit.add(parts[i]);
      }
    }
    doubtful = mayNotFit.toArray(Part[]::new);
  }

  private Part part(CompoundType.Member member, Method accessor, ValueEncoder encoder) {
    Kind kind = encoder instanceof NumberEncoder ? Kind.of(accessor.getReturnType()) : Kind.OBJECT;
    try {
      MethodHandle handle = MethodHandles.lookup().unreflect(accessor);
      return new Part(
          member, kind, handle.asType(MethodType.methodType(kind.passedAs, Object.class)), encoder);
    } catch (IllegalAccessException e) {
      throw RecordMapping.failure(record, e);
    }
  }

  /** A trial does what {@link ValueEncoder#check} must. */
  void put(Elements into, int at, Object value, boolean trial) {
    for (Part part : trial ? doubtful : parts) {
      long integer = 0;
      double real = 0;
      Object object = null;
      try {
        switch (part.kind()) {
          case INTEGER -> integer = (long) part.accessor().invokeExact(value);
          case REAL -> real = (double) part.accessor().invokeExact(value);
          case OBJECT -> object = (Object) part.accessor().invokeExact(value);
        }
      } catch (Throwable e) {
        throw RecordMapping.failure(record, e);
      }
      int position = at + part.member().offset();
      try {
        if (part.kind() != Kind.OBJECT) {
          NumberCodec codec = ((NumberEncoder) part.encoder()).codec();
          if (part.kind() == Kind.INTEGER) {
            codec.putLong(into.bytes(), position, integer);
          } else {
            codec.putDouble(into.bytes(), position, real);
          }
        } else if (trial) {
          part.encoder().check(into, position, object);
        } else {
          part.encoder().put(into, position, object);
        }
      } catch (InvalidException e) {
        throw CompoundEncoder.inMember(part.member(), e);
      }
    }
  }
}
