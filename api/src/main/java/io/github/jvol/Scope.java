package io.github.jvol;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Name;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Limits;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.SequenceType;
import io.github.jvol.type.StringType;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The way from objects to the connector: one epoch or one transaction, for as long as it lasts. */
abstract class Scope {
  final JvolFile file;

  /** Whether an extent was seen that a new view may find changed: a virtual or a live one. */
  volatile boolean mayGrow;

  /** The last other epoch that was found to share its tokens with this one. */
  private volatile @Nullable Epoch related;

  Scope(JvolFile file) {
    this.file = file;
  }

  /** Reads through the connector, and adds the place to a failure. */
  abstract <T> T read(String path, Function<StoreView, T> action);

  /** Does the same for an object, which must still exist. */
  <T> T read(Handle object, Function<StoreView, T> action) {
    return read(object.label(), action);
  }

  /** Changes through the connector. The arguments have been checked, so a failure is final. */
  abstract <T> T change(String path, Function<StoreTransaction, T> action);

  /** Runs several calls with no other thread's change between them. */
  abstract <T> T writing(String path, Supplier<T> action);

  /** Does the same for an object, which must still exist. */
  <T> T writing(Handle object, Supplier<T> action) {
    return writing(object.label(), action);
  }

  /** Returns a number that grows whenever an object may have ceased to exist. */
  long removals() {
    return 0;
  }

  void noteRemoval() {}

  abstract boolean isFrozen();

  final void apply(String path, Consumer<StoreTransaction> action) {
    change(
        path,
        transaction -> {
          action.accept(transaction);
          return true;
        });
  }

  final void edit(String path, Runnable action) {
    writing(
        path,
        () -> {
          action.run();
          return true;
        });
  }

  final Group root() {
    return new Group(this, read("/", StoreView::root), "/");
  }

  final boolean can(Capability capability) {
    return file.capabilities().contains(capability);
  }

  final void require(Capability capability) {
    if (!can(capability)) {
      throw capability.refusal();
    }
  }

  final Limits limits() {
    return file.limits;
  }

  /** Tells whether the limits pass a check. */
  final boolean allows(Consumer<Limits> check) {
    try {
      check.accept(limits());
      return true;
    } catch (UnsupportedException e) {
      return false;
    }
  }

  /** Checks that the connector can store a dataset. */
  final void require(Datatype type, Shape shape) {
    require(type);
    limits().checkShape(shape);
  }

  /** Checks that the connector can store the type of a dataset or a named type. */
  final void require(Datatype type) {
    requireSlots(type);
    limits().checkType(type);
  }

  /** Checks that the connector can store an attribute. */
  final void requireAttribute(Name name, Datatype type, Shape shape) {
    requireSlots(type);
    limits().checkAttributeName(name);
    limits().checkAttributeType(type);
    limits().checkShape(shape);
  }

  /** Tells whether {@link #requireAttribute} passes everything. */
  final boolean takesAnyAttribute() {
    return can(Capability.VARIABLE_LENGTH)
        && can(Capability.REFERENCES)
        && limits().descriptions().isEmpty();
  }

  private void requireSlots(Datatype type) {
    if (!type.isPlain()) {
      if (type.contains(
          part -> part instanceof SequenceType || part instanceof StringType.Variable)) {
        require(Capability.VARIABLE_LENGTH);
      }
      if (type.contains(ReferenceType.class::isInstance)) {
        require(Capability.REFERENCES);
      }
    }
  }

  /** Returns the file that the objects are in. A link may have led there from {@link #file}. */
  ResolvedLocation target() {
    return file.target();
  }

  FileIdentity identity() {
    return file.identity();
  }

  /** Returns the file that an external link or a reference of this one names. */
  final Scope neighbour(Name name) {
    return file.linked.follow(target().neighbour(name.toString()));
  }

  /** Tells whether a backup has taken back an epoch of this file's history. */
  boolean isUndone(Epoch epoch) {
    return Epochs.isUndone(file.open.store(), epoch);
  }

  /** Tells whether tokens mean the same here and there. */
  final boolean sharesTokensWith(Scope other) {
    if (!identity().isSameFile(other.identity())) {
      return false;
    }
    Epoch here = read("/", StoreView::epoch);
    Epoch there = other.read("/", StoreView::epoch);
    Epoch known = related;
    if (Epochs.same(here, there) || (known != null && Epochs.same(known, there))) {
      return true;
    }
    if (!here.history().equals(there.history()) || read("/", view -> isUndone(there))) {
      return false;
    }
    related = there;
    return true;
  }

  final RuntimeException locate(RuntimeException failure, String path) {
    return target().locate(failure, path);
  }
}
