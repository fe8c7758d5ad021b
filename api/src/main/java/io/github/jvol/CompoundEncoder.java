package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.Elements;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Stores a record or a map as a compound. It must have exactly the compound's members. */
final class CompoundEncoder implements ValueEncoder {
  private final CompoundType type;
  private final List<ValueEncoder> encoders;
  private final Set<String> names = new LinkedHashSet<>();
  private final Map<Class<?>, List<Method>> accessors = new ConcurrentHashMap<>();

  /** Zeros for the gaps between members, if there are any. */
  private final byte[] blank;

  CompoundEncoder(CompoundType type) {
    this.type = type;
    encoders = type.parts().stream().map(ValueEncoder::of).toList();
    type.members().forEach(member -> names.add(member.name()));
    blank =
        new byte
            [type.parts().stream().mapToInt(Datatype::size).sum() < type.size() ? type.size() : 0];
  }

  @Override
  public void put(Elements into, int at, @Nullable Object value) {
    into.bytes().put(at, blank);
    if (value instanceof Map<?, ?> map) {
      checkNames(map.keySet());
      putMembers(into, at, i -> map.get(type.members().get(i).name()));
    } else if (value instanceof Record) {
      List<Method> methods = accessors.computeIfAbsent(value.getClass(), this::accessorsOf);
      putMembers(into, at, i -> component(methods.get(i), value));
    } else {
      throw ValueEncoder.refusal(value, type);
    }
  }

  private interface Members {
    @Nullable Object get(int index);
  }

  private void putMembers(Elements into, int at, Members values) {
    for (int i = 0; i < encoders.size(); i++) {
      CompoundType.Member member = type.members().get(i);
      try {
        encoders.get(i).put(into, at + member.offset(), values.get(i));
      } catch (InvalidException e) {
        throw new InvalidException("member '" + member.name() + "': " + e.reason(), e);
      }
    }
  }

  private static @Nullable Object component(Method accessor, Object record) {
    try {
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw RecordMapping.failure(record.getClass(), e);
    }
  }

  private List<Method> accessorsOf(Class<?> record) {
    Map<String, Method> byName = new LinkedHashMap<>();
    for (RecordComponent component : record.getRecordComponents()) {
      byName.put(
          RecordMapping.nameOf(component), RecordMapping.opened(component.getAccessor(), record));
    }
    checkNames(byName.keySet());
    return names.stream().map(byName::get).toList();
  }

  private void checkNames(Set<?> given) {
    if (!names.equals(given)) {
      throw new InvalidException(
          "the compound has the members " + names + ", but the value has " + given);
    }
  }
}
