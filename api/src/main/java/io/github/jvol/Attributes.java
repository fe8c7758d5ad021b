package io.github.jvol;

import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Name;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.StoreView;
import io.github.jvol.type.Datatype;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object's attributes: a map from names to small arrays, each read and written whole. */
public final class Attributes {
  private final Handle owner;

  Attributes(Handle owner) {
    this.owner = owner;
  }

  /** Returns the names: in creation order if the object tracks it, and otherwise sorted. */
  public List<String> names() {
    return names(ownOrder());
  }

  /** Returns the names in an order. */
  public List<String> names(Order order) {
    return storedNames(order).stream().map(Name::toString).toList();
  }

  /** Reads the attributes one by one, in the order of {@link #names()}. */
  public Stream<Attribute> stream() {
    return storedNames(ownOrder()).stream().map(this::get);
  }

  Order ownOrder() {
    return owner.tracking().attributes() ? Order.CREATION : Order.NAME;
  }

  List<Name> storedNames(Order order) {
    return owner.read(
        view -> {
          List<Name> names = new ArrayList<>(view.attributeNames(owner.token));
          if (order.needsSorting(view.object(owner.token).tracking().attributes())) {
            Collections.sort(names);
          }
          return names;
        });
  }

  /** Tells whether there is an attribute of that name. */
  public boolean contains(String name) {
    return find(name).isPresent();
  }

  /**
   * Reads an attribute.
   *
   * @throws NotFoundException if there is none
   */
  public Attribute get(String name) {
    return owner.read(view -> get(Name.of(name)));
  }

  Attribute get(Name name) {
    return owner.read(
        view ->
            find(view, name)
                .orElseThrow(() -> new NotFoundException("there is no attribute '" + name + "'")));
  }

  /** Reads an attribute, if there is one. */
  public Optional<Attribute> find(String name) {
    return owner.read(view -> find(view, Name.of(name)));
  }

  private Optional<Attribute> find(StoreView view, Name name) {
    return read(view, name).or(() -> Names.legacy(name).flatMap(legacy -> read(view, legacy)));
  }

  private Optional<Attribute> read(StoreView view, Name name) {
    try {
      return view.attribute(owner.token, name).map(data -> new Attribute(owner, name, data));
    } catch (CorruptException e) {
      throw new CorruptException("attribute '" + name + "': " + e.reason(), e);
    }
  }

  /** Sets an attribute to the type, shape and values of what is in memory. */
  public void put(String name, Memory values) {
    owner.edit(
        () -> {
          Datatype type = values.naturalType();
          Shape shape = values.naturalShape();
          Datatype text = NetcdfTypes.forText(owner, name, type, shape, values);
          put(name, text == null ? type : text, text == null ? shape : Shape.SCALAR, values);
          values.warnIfGrid(owner.scope, owner.label() + "@" + name);
        });
  }

  /** Sets an attribute of a given type and shape. One that exists keeps its place in the order. */
  public void put(String name, Datatype type, Shape shape, Memory values) {
    owner.edit(() -> put(name, type, null, shape, values));
  }

  /** Sets an attribute whose type is a named one of this file. */
  public void put(String name, NamedType type, Shape shape, Memory values) {
    owner.edit(() -> put(name, type.type(), owner.adopt(type), shape, values));
  }

  private void put(
      String name, Datatype type, @Nullable Token namedType, Shape shape, Memory values) {
    Name given = Names.checked(Name.of(name), "an attribute's name");
    owner.scope.requireAttribute(given, type, shape);
    if (shape.canGrow()) {
      throw new InvalidException("an attribute cannot grow, but its shape is " + shape);
    }
    ElementSource source = values.pairedWith(type, Region.all(shape)).source(type, shape.count());
    Elements elements = Elements.allocate(type, shape.count());
    source.get(0, elements, 0, 1, elements.count());
    Name stored =
        Names.legacy(given)
            .filter(
                legacy ->
                    owner.read(
                        view ->
                            view.attribute(owner.token, legacy).isPresent()
                                && view.attribute(owner.token, given).isEmpty()))
            .orElse(given);
    owner.apply(
        transaction ->
            transaction.putAttribute(
                owner.token, stored, new AttributeData(shape, elements, namedType)));
    owner.scope.noteRemoval();
    NetcdfUpkeep.afterAttribute(owner, stored, type);
  }

  /**
   * Sets a scalar attribute to UTF-8 text: of variable length, except in {@linkplain Netcdf netCDF
   * files}.
   */
  public void put(String name, String value) {
    putScalar(name, Memory.of(new String[] {value}));
  }

  /** Sets a scalar attribute to a compound, or to a {@link Reference}. */
  public void put(String name, Record value) {
    putScalar(name, Memory.of(List.of(value)));
  }

  /** Sets a scalar attribute. */
  public void put(String name, boolean value) {
    putScalar(name, Memory.of(new boolean[] {value}));
  }

  /** Sets a scalar attribute. */
  public void put(String name, int value) {
    putScalar(name, Memory.of(new int[] {value}));
  }

  /** Sets a scalar attribute. */
  public void put(String name, long value) {
    putScalar(name, Memory.of(new long[] {value}));
  }

  /** Sets a scalar attribute. */
  public void put(String name, float value) {
    putScalar(name, Memory.of(new float[] {value}));
  }

  /** Sets a scalar attribute. */
  public void put(String name, double value) {
    putScalar(name, Memory.of(new double[] {value}));
  }

  /** Sets a scalar attribute of 8 bits. Java widens a byte that is given to {@code put} to 32. */
  public void putByte(String name, byte value) {
    putScalar(name, Memory.of(new byte[] {value}));
  }

  /** Sets a scalar attribute of 16 bits. Java widens a short that is given to {@code put} to 32. */
  public void putShort(String name, short value) {
    putScalar(name, Memory.of(new short[] {value}));
  }

  /** Sets an attribute of one dimension. */
  public void put(String name, byte[] values) {
    put(name, Memory.of(values));
  }

  /** Sets an attribute of one dimension. */
  public void put(String name, short[] values) {
    put(name, Memory.of(values));
  }

  /** Sets an attribute of one dimension. */
  public void put(String name, int[] values) {
    put(name, Memory.of(values));
  }

  /** Sets an attribute of one dimension. */
  public void put(String name, long[] values) {
    put(name, Memory.of(values));
  }

  /** Sets an attribute of one dimension. */
  public void put(String name, float[] values) {
    put(name, Memory.of(values));
  }

  /** Sets an attribute of one dimension. */
  public void put(String name, double[] values) {
    put(name, Memory.of(values));
  }

  /** Sets an attribute of one dimension. */
  public void put(String name, boolean[] values) {
    put(name, Memory.of(values));
  }

  /** Sets an attribute of one dimension. */
  public void put(String name, Object[] values) {
    put(name, Memory.of(values));
  }

  /** Sets an attribute of one dimension. */
  public void put(String name, List<?> values) {
    put(name, Memory.of(values));
  }

  private void putScalar(String name, Memory value) {
    put(name, value.shaped());
  }

  /** Gives an attribute a free name. It keeps its place in creation order. */
  public void rename(String from, String to) {
    owner.edit(
        () -> {
          Name old = get(from).storedName();
          Name next = Names.checked(Name.of(to), "an attribute's name");
          owner.scope.limits().checkAttributeName(next);
          if (contains(to)) {
            throw new AlreadyExistsException("there is already an attribute '" + to + "'");
          }
          owner.apply(transaction -> transaction.renameAttribute(owner.token, old, next));
        });
  }

  /** Removes an attribute that exists. */
  public void delete(String name) {
    owner.edit(
        () -> {
          Name stored = get(name).storedName();
          owner.apply(transaction -> transaction.removeAttribute(owner.token, stored));
          owner.scope.noteRemoval();
        });
  }
}
