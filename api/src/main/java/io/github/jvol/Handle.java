package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.ObjectInfo;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.model.Tracking;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What every node is inside: an object of a scope, and the path that errors name. */
final class Handle {
  final Scope scope;
  final Token token;

  private volatile @Nullable String path;
  private volatile long seenRemovals;

  /** The path is null for an object that was reached by a reference. */
  Handle(Scope scope, Token token, @Nullable String path) {
    this.scope = scope;
    this.token = token;
    this.path = path;
    seenRemovals = scope.removals();
  }

  static Handle of(Node node) {
    if (node instanceof Group group) {
      return group.handle;
    }
    return node instanceof Dataset dataset ? dataset.handle : ((NamedType) node).handle;
  }

  static Node open(Scope scope, Token token, @Nullable String path) {
    Handle handle = new Handle(scope, token, path);
    return switch (handle.read(view -> view.object(token)).kind()) {
      case GROUP -> new Group(handle);
      case DATASET -> new Dataset(handle);
      case NAMED_TYPE -> new NamedType(handle);
    };
  }

  /** Returns the path, searching for it if need be. One that no link leads to has its token. */
  String path() {
    String known = path;
    if (known == null) {
      known =
          Objects.requireNonNullElse(Walk.firstPaths(scope.root()).get(token), token.toString());
      path = known;
    }
    return known;
  }

  /** Returns the path if that takes no search. */
  String label() {
    String known = path;
    return known == null ? token.toString() : known;
  }

  <T> T read(Function<StoreView, T> action) {
    return scope.read(this, action);
  }

  boolean mayBeDeleted() {
    return seenRemovals != scope.removals();
  }

  boolean checkAlive(StoreView view) {
    try {
      view.object(token);
    } catch (NotFoundException e) {
      throw new NotFoundException("the object has been deleted", e);
    }
    seenRemovals = scope.removals();
    return true;
  }

  /** Runs the checks and calls of one change to this object. */
  <T> T writing(Supplier<T> action) {
    return scope.writing(this, action);
  }

  void edit(Runnable action) {
    writing(
        () -> {
          action.run();
          return true;
        });
  }

  void apply(Consumer<StoreTransaction> change) {
    scope.apply(label(), change);
  }

  /** Returns the token of an object that is to be linked or used in this one's scope. */
  Token adopt(Node node) {
    Handle other = of(node);
    if (other.scope != scope && !scope.sharesTokensWith(other.scope)) {
      throw new InvalidException(
          other.label() + " is in another file, " + other.scope.target().label());
    }
    if (scope.read(other.label(), view -> view.object(other.token)).kind() != node.kind()) {
      throw new NotFoundException(other.label() + " has been deleted");
    }
    return other.token;
  }

  Tracking tracking() {
    return read(view -> view.object(token).tracking());
  }

  void track(Tracking wanted) {
    edit(
        () -> {
          ObjectInfo info = read(view -> view.object(token));
          boolean group = info.kind() == ObjectKind.GROUP;
          Tracking next = new Tracking(group && wanted.links(), wanted.attributes());
          if (next.equals(info.tracking())) {
            return;
          }
          scope.require(Capability.CREATION_ORDER);
          if ((next.links() != info.tracking().links()
                  && !read(view -> view.links(token)).isEmpty())
              || (next.attributes() != info.tracking().attributes()
                  && !read(view -> view.attributeNames(token)).isEmpty())) {
            throw new InvalidException(
                "the tracking of creation order can only be set on an empty list");
          }
          apply(transaction -> transaction.track(token, next));
          NetcdfUpkeep.reconsider(this);
        });
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Handle handle && scope == handle.scope && token.equals(handle.token);
  }

  @Override
  public int hashCode() {
    return token.hashCode();
  }

  @Override
  public String toString() {
    return scope.target().label() + ":" + label();
  }
}
