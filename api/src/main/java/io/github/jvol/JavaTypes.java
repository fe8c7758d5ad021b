package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.Reference;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.SequenceType;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The datatype that a Java class is stored as, when no other is given. */
public final class JavaTypes {
  private static final Map<Class<?>, Datatype> ATOMS =
      Map.of(
          Byte.class, Datatypes.INT8,
          Short.class, Datatypes.INT16,
          Integer.class, Datatypes.INT32,
          Long.class, Datatypes.INT64,
          Float.class, Datatypes.FLOAT32,
          Double.class, Datatypes.FLOAT64,
          Boolean.class, Datatypes.BOOLEAN,
          String.class, Datatypes.STRING,
          Reference.class, ReferenceType.OBJECT);

  private JavaTypes() {}

  /**
   * Returns the type for a number, boolean, string, enum, reference or record. A record is a packed
   * compound, and an array or list is a sequence.
   *
   * @throws InvalidException for any other class, and for a record that contains itself
   */
  public static Datatype of(Class<?> type) {
    return of(type, new HashSet<>());
  }

  private static Datatype of(Type java, Set<Class<?>> enclosing) {
    if (java instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
      return new SequenceType(of(list.getActualTypeArguments()[0], enclosing));
    }
    if (java instanceof Class<?> type) {
      Datatype atom = ATOMS.get(MethodType.methodType(type).wrap().returnType());
      if (atom != null) {
        return atom;
      }
      if (type.isArray()) {
        return new SequenceType(of(type.getComponentType(), enclosing));
      }
      if (type.isEnum()) {
        String[] names =
            Arrays.stream(type.getEnumConstants())
                .map(constant -> ((Enum<?>) constant).name())
                .toArray(String[]::new);
        return EnumType.of(names.length <= 128 ? Datatypes.INT8 : Datatypes.INT32, names);
      }
      if (type.isRecord() && enclosing.add(type)) {
        List<CompoundType.Member> members = new ArrayList<>();
        int size = 0;
        for (RecordComponent component : type.getRecordComponents()) {
          Datatype member = of(component.getGenericType(), enclosing);
          members.add(new CompoundType.Member(RecordMapping.nameOf(component), size, member));
          size += member.size();
        }
        enclosing.remove(type);
        return new CompoundType(size, members);
      }
    }
    throw new InvalidException("no datatype follows from " + java.getTypeName() + "; give one");
  }
}
