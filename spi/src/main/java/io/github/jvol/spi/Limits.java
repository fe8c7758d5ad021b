package io.github.jvol.spi;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a connector's format cannot store. The API refuses it with an {@link UnsupportedException}
 * before it reaches the connector. Limits do not concern reading. They are immutable, and each
 * method that adds one takes a test that is quick and always gives the same answer, and words that
 * complete "the connector stores only".
 *
 * <pre>{@code
 * Limits.NONE
 *     .types("numbers", type -> type instanceof IntegerType || type instanceof FloatType)
 *     .linkNames("names of up to 255 bytes", name -> name.length() <= 255)
 * }</pre>
 *
 * <p>Rules 23.8 to 23.12.
 */
public final class Limits {
  /** Those of a connector that stores all that its capabilities cover. */
  public static final Limits NONE = new Limits(List.of());

  /** What is about to be stored. A part that it does not have is null. */
  private record Item(
      boolean attribute,
      @Nullable Name name,
      @Nullable Datatype type,
      @Nullable Shape shape,
      @Nullable Link link) {}

  /** Finds the part of an item that breaks the limit. */
  private record Limit(String allowed, Function<Item, @Nullable Object> breach) {}

  private final List<Limit> limits;

  private Limits(List<Limit> limits) {
    this.limits = limits;
  }

  /** Adds a limit on the types of datasets, attributes and named types. It sees the whole type. */
  public Limits types(String allowed, Predicate<Datatype> test) {
    return with(allowed, Item::type, test);
  }

  /** Adds a limit on the types of datasets and named types alone. */
  public Limits datasetTypes(String allowed, Predicate<Datatype> test) {
    return with(allowed, item -> item.attribute() ? null : item.type(), test);
  }

  /** Adds a limit on the types of attributes alone. */
  public Limits attributeTypes(String allowed, Predicate<Datatype> test) {
    return with(allowed, item -> item.attribute() ? item.type() : null, test);
  }

  /** Adds a limit on the shapes of datasets and attributes. */
  public Limits shapes(String allowed, Predicate<Shape> test) {
    return with(allowed, Item::shape, test);
  }

  /** Adds a limit on the names of links, and so of groups and datasets. */
  public Limits linkNames(String allowed, Predicate<Name> test) {
    return with(allowed, item -> item.attribute() ? null : item.name(), test);
  }

  /** Adds a limit on the names of attributes. */
  public Limits attributeNames(String allowed, Predicate<Name> test) {
    return with(allowed, item -> item.attribute() ? item.name() : null, test);
  }

  /** Leaves out user-defined links, the one kind that no {@link Capability} covers. */
  public Limits withoutUserDefinedLinks() {
    return with(
        "links of HDF5's own classes", Item::link, link -> !(link instanceof Link.UserDefined));
  }

  private <T> Limits with(String allowed, Function<Item, @Nullable T> part, Predicate<T> test) {
    Function<Item, @Nullable Object> breach =
        item -> {
          T value = part.apply(item);
          return value == null || test.test(value) ? null : value;
        };
    return and(new Limits(List.of(new Limit(allowed, breach))));
  }

  /** Returns the limits of a stack of two connectors. */
  public Limits and(Limits other) {
    return new Limits(Stream.concat(limits.stream(), other.limits.stream()).toList());
  }

  /** Returns what each limit allows, in its own words; none if there are no limits. */
  public List<String> descriptions() {
    return limits.stream().map(Limit::allowed).toList();
  }

  /** Refuses the type of a dataset or a named type, if it cannot be stored. */
  public void checkType(Datatype type) {
    check(new Item(false, null, type, null, null));
  }

  /** Refuses the type of an attribute, if it cannot be stored. */
  public void checkAttributeType(Datatype type) {
    check(new Item(true, null, type, null, null));
  }

  /** Refuses the shape of a dataset or an attribute, if it cannot be stored. */
  public void checkShape(Shape shape) {
    check(new Item(false, null, null, shape, null));
  }

  /** Refuses the name of a link, if it cannot be stored. */
  public void checkLinkName(Name name) {
    check(new Item(false, name, null, null, null));
  }

  /** Refuses the name of an attribute, if it cannot be stored. */
  public void checkAttributeName(Name name) {
    check(new Item(true, name, null, null, null));
  }

  /** Refuses a link, if it cannot be stored. */
  public void checkLink(Link link) {
    check(new Item(false, null, null, null, link));
  }

  private void check(Item item) {
    for (Limit limit : limits) {
      Object part = limit.breach().apply(item);
      if (part != null) {
        throw new UnsupportedException(
            "the connector stores only " + limit.allowed() + ", not '" + part + "'");
      }
    }
  }
}
