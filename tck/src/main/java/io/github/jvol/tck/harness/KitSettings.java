package io.github.jvol.tck.harness;

import io.github.jvol.Location;
import io.github.jvol.error.InvalidException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of one run of the kit. */
public record KitSettings(
    Location location, List<Sample> samples, long seed, int effort, Duration timeout) {
  /** A file under the location that the connector's author supplies, perhaps with its digest. */
  public record Sample(String name, @Nullable Path digest) {}

  /** Checks the ranges. */
  public KitSettings {
    samples = List.copyOf(samples);
    if (effort < 1 || effort > 10_000) {
      throw new InvalidException("the effort is 1 to 10000, not " + effort);
    }
    if (timeout.isNegative() || timeout.isZero() || timeout.toDays() > 0) {
      throw new InvalidException(
          "the time-out is above 0 and under a day, not " + timeout.toSeconds() + " s");
    }
  }

  /** Returns a file under the location. */
  public Location under(String file) {
    String folder = location.name();
    boolean open = folder.isEmpty() || folder.endsWith(":") || folder.endsWith("/");
    return location.withName(folder + (open ? "" : "/") + file);
  }
}
