package io.github.jvol.connectors.objects;

import io.github.jvol.model.Epoch;
import java.time.Instant;
import java.util.Optional;
import java.util.function.LongFunction;

/** Finds an epoch by its time, in a back end that can look at any epoch's record. */
public final class EpochSearch {
  private EpochSearch() {}

  /** Carries out {@link io.github.jvol.spi.Versions#epochAt}, by halving. */
  public static Optional<Epoch> at(
      Instant time, long oldest, long newest, LongFunction<Epoch> epochs) {
    Epoch found = null;
    long low = oldest;
    long high = newest;
    // Pruning by age finds its answer among the oldest two, so those are tried first.
    while (low <= high) {
      long middle = low - oldest < 3 ? low : (low + high) >>> 1;
      Epoch epoch = epochs.apply(middle);
      if (epoch.time().isAfter(time)) {
        high = middle - 1;
      } else {
        found = epoch;
        low = middle + 1;
      }
    }
    return Optional.ofNullable(found);
  }
}
