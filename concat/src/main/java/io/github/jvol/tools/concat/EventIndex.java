package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Memory;
import io.github.jvol.error.InvalidException;
import io.github.jvol.type.IntegerType;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds an event's row in the index group by its identifier: a tuple of integers, which the columns
 * of one or more datasets give. It is thread-safe.
 */
final class EventIndex {
  private static final int BLOCK_VALUES = 1 << 18;

  private final String name;
  private final long[] widths;
  private final boolean[] unsigned;
  private final int arity;
  private final int events;

  /** One array for each member of the tuple. */
  private final long[][] members;

  /** Open addressing; a slot holds a row plus one. */
  private final int[] slots;

  private final @Nullable InvalidException repetition;

  /** Reads the index. If an identifier is repeated it can still be used; see {@link #check}. */
  EventIndex(List<Dataset> datasets) {
    name = datasets.stream().map(Dataset::path).collect(Collectors.joining(", "));
    widths = datasets.stream().mapToLong(dataset -> Rows.width(dataset.shape())).toArray();
    unsigned = new boolean[widths.length];
    for (int d = 0; d < widths.length; d++) {
      unsigned[d] = datasets.get(d).type() instanceof IntegerType type && !type.signed();
    }
    Rows all = rowsOf(datasets);
    long values = Arrays.stream(widths).sum();
    if (values == 0 || values > BLOCK_VALUES) {
      throw refusal(datasets.get(0), "an event cannot be identified by " + values + " values");
    }
    arity = (int) values;
    if (all.count() > Math.min(1 << 29, Runtime.getRuntime().maxMemory() / 2 / (8L * arity + 16))) {
      throw refusal(
          datasets.get(0), "the index of its " + all.count() + " events does not fit the heap");
    }
    events = (int) all.count();
    members = new long[arity][events];
    for (Rows block : all.split(BLOCK_VALUES / arity)) {
      long[][] part = read(datasets, block);
      for (int m = 0; m < arity; m++) {
        System.arraycopy(part[m], 0, members[m], (int) block.first(), part[m].length);
      }
    }
    slots = new int[Integer.highestOneBit(Math.max(1, 3 * events / 2)) * 2];
    InvalidException repeated = null;
    for (int row = 0; row < events; row++) {
      int slot = slotOf(members, row);
      if (slots[slot] == 0) {
        slots[slot] = row + 1;
      } else if (repeated == null) {
        repeated =
            refusal(
                datasets.get(datasets.size() - 1),
                "the value %s is repeated, in rows %s and %s, so it does not identify an event"
                    .formatted(describe(members, row), slots[slot] - 1, row));
      }
    }
    repetition = repeated;
  }

  /** Fails if two events have one identifier. */
  EventIndex check() {
    if (repetition != null) {
      throw repetition;
    }
    return this;
  }

  int events() {
    return events;
  }

  /** Returns the rows of a group's identifiers, once it is sure that they suit this index. */
  Rows rowsOf(List<Dataset> datasets) {
    Rows rows = Rows.all(datasets.get(0).shape());
    for (int d = 0; d < widths.length; d++) {
      Dataset dataset = datasets.get(d);
      if (Rows.width(dataset.shape()) != widths[d]) {
        throw refusal(
            dataset,
            "a row has %s values, but %s in the index %s"
                .formatted(Rows.width(dataset.shape()), widths[d], name));
      }
      if (!Rows.all(dataset.shape()).equals(rows)) {
        throw refusal(
            dataset,
            "it has %s rows, but %s has %s"
                .formatted(
                    Rows.all(dataset.shape()).count(), datasets.get(0).path(), rows.count()));
      }
    }
    return rows;
  }

  /** Cuts a group's rows into parts that are small enough to look up at once. */
  List<Rows> blocks(List<Dataset> datasets) {
    return rowsOf(datasets).split(BLOCK_VALUES / arity);
  }

  /**
   * Returns the event of each of some rows of a group.
   *
   * @throws InvalidException if the index lacks one
   */
  long[] find(List<Dataset> datasets, Rows rows) {
    long[][] tuples = read(datasets, rows);
    long[] found = new long[(int) rows.count()];
    int event = 0;
    for (int i = 0; i < found.length; i++) {
      // Rows mostly follow the order of the index, so the table is seldom needed.
      if (!matches(event, tuples, i) && !matches(++event, tuples, i)) {
        event = slots[slotOf(tuples, i)] - 1;
        if (event < 0) {
          throw refusal(
              datasets.get(datasets.size() - 1),
              "the value %s in row %s is not in %s"
                  .formatted(describe(tuples, i), rows.first() + i, name));
        }
      }
      found[i] = event;
    }
    return found;
  }

  /** Reads with the index's own signedness, so that -1 is never taken for 2^64 - 1. */
  private long[][] read(List<Dataset> datasets, Rows rows) {
    long[][] tuples = new long[arity][];
    int count = (int) rows.count();
    int member = 0;
    for (int d = 0; d < widths.length; d++) {
      int width = (int) widths[d];
      long[] values = new long[Math.multiplyExact(count, width)];
      Dataset dataset = datasets.get(d);
      Memory memory = Memory.of(values);
      dataset.read(rows.in(dataset.shape()), unsigned[d] ? memory.unsigned() : memory);
      for (int column = 0; column < width; column++) {
        long[] own = width == 1 ? values : new long[count];
        for (int i = 0; width > 1 && i < count; i++) {
          own[i] = values[i * width + column];
        }
        tuples[member++] = own;
      }
    }
    return tuples;
  }

  /** Returns the slot that holds a tuple, or the free one where it belongs. */
  private int slotOf(long[][] tuples, int row) {
    long hash = 0;
    for (long[] member : tuples) {
      hash = (hash + member[row]) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 32;
    }
    int mask = slots.length - 1;
    int slot = (int) ((hash * 0x9E3779B97F4A7C15L) >>> 32) & mask;
    while (slots[slot] != 0 && !matches(slots[slot] - 1, tuples, row)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean matches(int event, long[][] tuples, int row) {
    if (event >= events) {
      return false;
    }
    for (int m = arity - 1; m >= 0; m--) {
      if (members[m][event] != tuples[m][row]) {
        return false;
      }
    }
    return true;
  }

  private String describe(long[][] tuples, int row) {
    StringJoiner text = arity == 1 ? new StringJoiner("") : new StringJoiner(", ", "(", ")");
    int member = 0;
    for (int d = 0; d < widths.length; d++) {
      for (long column = 0; column < widths[d]; column++) {
        long value = tuples[member++][row];
        text.add(unsigned[d] ? Long.toUnsignedString(value) : Long.toString(value));
      }
    }
    return text.toString();
  }

  /** A dataset prints as its file and path. */
  private static InvalidException refusal(Dataset dataset, String reason) {
    return new InvalidException(dataset + ": " + reason);
  }
}
