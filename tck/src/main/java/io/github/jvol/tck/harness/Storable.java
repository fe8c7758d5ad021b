package io.github.jvol.tck.harness;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Limits;
import io.github.jvol.type.Datatype;

/**
 * Tells what a connector's declared limits let through, so that a rule can try all of that and no
 * more.
 */
public record Storable(Limits limits) {
  /** Tells whether a dataset or a named type may have that type. */
  public boolean dataset(Datatype type) {
    return passes(() -> limits.checkType(type));
  }

  /** Tells whether an attribute may have that type. */
  public boolean attribute(Datatype type) {
    return passes(() -> limits.checkAttributeType(type));
  }

  /** Tells whether a dataset or an attribute may have that shape. */
  public boolean shape(Shape shape) {
    return passes(() -> limits.checkShape(shape));
  }

  /** Tells whether a link may have that name. */
  public boolean linkName(Name name) {
    return passes(() -> limits.checkLinkName(name));
  }

  /** Tells whether an attribute may have that name. */
  public boolean attributeName(Name name) {
    return passes(() -> limits.checkAttributeName(name));
  }

  /** Tells whether a group may hold that link. */
  public boolean link(Link link) {
    return passes(() -> limits.checkLink(link));
  }

  private static boolean passes(Runnable check) {
    try {
      check.run();
      return true;
    } catch (UnsupportedException e) {
      return false;
    }
  }
}
