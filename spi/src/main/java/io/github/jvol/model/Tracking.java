package io.github.jvol.model;

import org.jspecify.annotations.Nullable;

/** Which of an object's lists remember the order in which their entries were made. */
public record Tracking(boolean links, boolean attributes) {
  public static final Tracking NONE = new Tracking(false, false);

  /** Written out, since the generated one is slow to link. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tracking tracking
        && links == tracking.links
        && attributes == tracking.attributes;
  }

  @Override
  public int hashCode() {
    return (links ? 2 : 0) + (attributes ? 1 : 0);
  }
}
