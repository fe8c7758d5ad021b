package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Reference;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.SequenceType;
import io.github.jvol.type.StringType;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns one stored value into an object of a Java type. Whether it can is settled when it is made.
 */
@FunctionalInterface
interface Mapping {
  /** Reads the value at a byte position. Only a reference can be null. */
  @Nullable Object get(Elements from, int at);

  /** Reads a whole element as the type that this mapping was made for. */
  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals",
    "NullAway"
  }) // the caller made the mapping for T
  default <T> T element(Elements from, int index) {
    return (T) get(from, index * from.type().size());
  }

  /** Reads all elements of a buffer. */
  static <T> List<T> decodeAll(Elements from, Class<T> as) {
    Mapping mapping = of(from.type(), as);
    List<T> objects = new ArrayList<>(from.count());
    for (int i = 0; i < from.count(); i++) {
      objects.add(mapping.element(from, i));
    }
    return objects;
  }

  /** Finds a member of what must be a compound. */
  static CompoundType.Member member(Datatype type, String name) {
    if (!(type instanceof CompoundType compound)) {
      throw new InvalidException("the elements are " + type + ", which has no members");
    }
    return compound
        .member(name)
        .orElseThrow(() -> new NotFoundException("there is no member '" + name + "' in " + type));
  }

  /** Returns the mapping from a datatype to a Java type, or fails if there is none. */
  static Mapping of(Datatype type, Type java) {
    Type raw = java instanceof ParameterizedType generic ? generic.getRawType() : java;
    Class<?> as =
        raw instanceof Class<?> known
            ? MethodType.methodType(known).wrap().returnType()
            : Object.class;
    Mapping mapping =
        switch (type.typeClass()) {
          case INTEGER, FLOAT, BITFIELD, TIME -> ScalarMappings.number(type, as);
          case ENUM -> ScalarMappings.enumeration((EnumType) type, as);
          case STRING -> ScalarMappings.string((StringType) type, as);
          case OPAQUE -> ScalarMappings.opaque(type, as);
          case REFERENCE -> as.isAssignableFrom(Reference.class) ? Elements::reference : null;
          case COMPOUND ->
              as.isRecord()
                  ? new RecordMapping((CompoundType) type, as)
                  : map((CompoundType) type, as);
          case VLEN, ARRAY, COMPLEX -> collection(type, java, as);
        };
    if (mapping == null) {
      throw new InvalidException(
          "the type "
              + type
              + " cannot be read as "
              + java.getTypeName()
              + (as.isArray() ? "; readGrid gives nested arrays" : ""));
    }
    return mapping;
  }

  private static @Nullable Mapping map(CompoundType type, Class<?> as) {
    if (!as.isAssignableFrom(Map.class)) {
      return null;
    }
    List<Mapping> mappings = type.parts().stream().map(part -> of(part, Object.class)).toList();
    return (from, at) -> {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (int i = 0; i < mappings.size(); i++) {
        CompoundType.Member member = type.members().get(i);
        values.put(member.name(), mappings.get(i).get(from, at + member.offset()));
      }
      return values;
    };
  }

  private static @Nullable Mapping collection(Datatype type, Type java, Class<?> as) {
    if (!as.isArray() && !as.isAssignableFrom(List.class)) {
      return null;
    }
    Type item =
        as.isArray()
            ? as.getComponentType()
            : java instanceof ParameterizedType list
                ? list.getActualTypeArguments()[0]
                : Object.class;
    Datatype base = type.parts().get(0);
    // An array type of several dimensions is nested if the Java type can be, and else flat.
    boolean nests =
        !(item instanceof Class<?> plain) || plain.isArray() || plain.isAssignableFrom(List.class);
    Datatype part =
        type instanceof ArrayType array && array.dims().size() > 1 && nests
            ? new ArrayType(base, array.dims().subList(1, array.dims().size()))
            : base;
    Mapping each = of(part, item);
    int size = part.size();
    int fixedCount = type.size() / size;
    boolean variable = type instanceof SequenceType;
    return (from, at) -> {
      Elements source = variable ? from.sequence(at) : from;
      int count = source == null ? 0 : variable ? source.count() : fixedCount;
      Object items = Array.newInstance(as.isArray() ? as.getComponentType() : Object.class, count);
      for (int i = 0; source != null && i < count; i++) {
        Array.set(items, i, each.get(source, (variable ? 0 : at) + i * size));
      }
      return as.isArray() ? items : Arrays.asList((Object[]) items);
    };
  }
}
