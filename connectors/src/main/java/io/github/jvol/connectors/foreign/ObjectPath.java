package io.github.jvol.connectors.foreign;

import io.github.jvol.model.Name;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a group or a dataset is in a {@link ForeignFile}.
 *
 * @param names the names that lead to it from the root. A name can be any bytes but NUL and a
 *     slash, also {@code ..}
 */
public record ObjectPath(List<Name> names) {
  /** The root group's. */
  public static final ObjectPath ROOT = new ObjectPath(List.of());

  /** Copies the names. */
  public ObjectPath {
    names = List.copyOf(names);
  }

  /** Tells whether this is the root's. */
  public boolean isRoot() {
    return names.isEmpty();
  }

  /** Returns the path of a member of this group. */
  public ObjectPath child(Name name) {
    return new ObjectPath(Stream.concat(names.stream(), Stream.of(name)).toList());
  }

  /** Returns the last name. The root has none. */
  public Name name() {
    return names.get(names.size() - 1);
  }

  /** Returns the path of the group that this is in. The root has none. */
  public ObjectPath parent() {
    return new ObjectPath(names.subList(0, names.size() - 1));
  }

  /** Returns the path as text, such as {@code /fields/t}. */
  @Override
  public String toString() {
    return names.stream().map(Name::toString).collect(Collectors.joining("/", "/", ""));
  }
}
