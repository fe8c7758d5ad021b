package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One reader's share of a keyed file: consecutive events, and the rows that belong to them in every
 * group with the key. The shares of all ranks are disjoint and cover every row.
 *
 * <pre>{@code
 * Partition mine = Partition.of(file.root(), "/spill/evt.seq", rank, ranks);
 * Dataset energy = file.root().dataset("rec.hits/energy");
 * float[] values = energy.readFloats(mine.select(energy));
 * }</pre>
 *
 * @param events the rank's events, as rows of the index group
 * @param groups the rank's rows, by the path of each group that has the key
 */
public record Partition(Rows events, Map<String, Rows> groups) {
  /** Copies the map, in its order. */
  public Partition {
    groups = Collections.unmodifiableMap(new LinkedHashMap<>(groups));
  }

  /**
   * Finds a rank's share, with no help from the others. Events are divided evenly, and lower ranks
   * get those left over. Keys are searched by halving, so they must pass {@link KeyCheck}.
   *
   * @param key the path of the index group's key, in either {@linkplain AddKey.Form form}
   * @param rank from 0 to {@code ranks - 1}
   */
  public static Partition of(Group root, String key, int rank, int ranks) {
    if (rank < 0 || rank >= ranks) {
      throw new InvalidException("there is no rank " + rank + " among " + ranks);
    }
    Dataset index = root.dataset(key);
    boolean counts = index.name().endsWith(Schema.COUNT_SUFFIX);
    Rows events = Rows.share(Rows.all(index.shape()).count(), rank, ranks);
    Map<String, Rows> groups = new LinkedHashMap<>();
    for (Dataset keys : Listing.of(root).named(index.name())) {
      if (Rows.width(keys.shape()) != (counts ? 2 : 1)) {
        throw new InvalidException(keys + ": a key cannot have the shape " + keys.shape());
      }
      long first = rowsBefore(keys, counts, events.first());
      long end = rowsBefore(keys, counts, events.end());
      groups.put(Listing.parent(keys.path()), new Rows(first, end - first));
    }
    return new Partition(events, groups);
  }

  private static long rowsBefore(Dataset keys, boolean counts, long event) {
    Shape shape = keys.shape();
    long low = 0;
    long high = event == 0 ? 0 : Rows.all(shape).count();
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (keys.readLongs(new Rows(middle, 1).in(shape))[0] < event) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (!counts) {
      return low;
    }
    return new Rows(0, low)
        .split(StorageRules.CHUNK_ROWS).stream()
            .map(part -> Selection.box(new long[] {part.first(), 1}, new long[] {part.count(), 1}))
            .flatMapToLong(part -> Arrays.stream(keys.readLongs(part)))
            .sum();
  }

  /**
   * Selects the rank's rows of a dataset.
   *
   * @throws NotFoundException if its group has no key
   */
  public Selection select(Dataset dataset) {
    Rows rows = groups.get(Listing.parent(dataset.path()));
    if (rows == null) {
      throw new NotFoundException(dataset + ": its group has no key");
    }
    return rows.in(dataset.shape());
  }
}
