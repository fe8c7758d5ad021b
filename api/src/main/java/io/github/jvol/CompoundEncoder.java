package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.Elements;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Stores a record or a map as a compound. It must have exactly the compound's members. */
final class CompoundEncoder implements ValueEncoder {
  private final CompoundType type;
  final List<ValueEncoder> encoders;
  private final Set<String> names = new LinkedHashSet<>();
  private final Map<Class<?>, RecordEncoder> records = new ConcurrentHashMap<>();
  private volatile @Nullable RecordEncoder last;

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
    if (blank.length > 0) {
      into.bytes().put(at, blank);
    }
    if (value instanceof Record) {
      encoderOf(value.getClass()).put(into, at, value, false);
    } else if (value instanceof Map<?, ?> map) {
      checkNames(map.keySet());
      for (int i = 0; i < encoders.size(); i++) {
        CompoundType.Member member = type.members().get(i);
        try {
          encoders.get(i).put(into, at + member.offset(), map.get(member.name()));
        } catch (InvalidException e) {
          throw inMember(member, e);
        }
      }
    } else {
      throw ValueEncoder.refusal(value, type);
    }
  }

  @Override
  public void check(Elements scratch, int at, @Nullable Object value) {
    if (value instanceof Record) {
      encoderOf(value.getClass()).put(scratch, at, value, true);
    } else {
      put(scratch, at, value);
    }
  }

  private RecordEncoder encoderOf(Class<?> record) {
    RecordEncoder encoder = last;
    if (encoder == null || encoder.record != record) {
      encoder = records.computeIfAbsent(record, key -> new RecordEncoder(type, key, this));
      last = encoder;
    }
    return encoder;
  }

  static InvalidException inMember(CompoundType.Member member, InvalidException e) {
    return new InvalidException("member '" + member.name() + "': " + e.reason(), e);
  }

  void checkNames(Set<?> given) {
    if (!names.equals(given)) {
      throw new InvalidException(
          "the compound has the members " + names + ", but the value has " + given);
    }
  }
}
