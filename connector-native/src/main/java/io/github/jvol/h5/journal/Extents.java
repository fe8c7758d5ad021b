package io.github.jvol.h5.journal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Disjoint ranges of a file, each with the place where its bytes are kept instead. Neighbours that
 * continue each other are merged. With {@link #ZEROS} throughout, it is a set of ranges.
 *
 * <p>The ranges lie sorted in arrays of bounded length. A commit makes several tiny sets and a
 * large transaction one of millions, and a {@code TreeMap} was too slow for the first and too big
 * for the second. A <em>slot</em> is an array's number and an offset in it, valid until the next
 * change.
 */
final class Extents {
  /** The source of a range whose bytes are all zero, or do not matter. */
  static final long ZEROS = -1;

  private static final long NO_SLOT = -1;
  private static final int START = 0;
  private static final int END = 1;
  private static final int SOURCE = 2;
  private static final int FIELDS = 3;
  private static final int MAX_LEAF = 256 * FIELDS;

  /** Receives ranges in ascending order. */
  interface Visitor {
    void visit(long start, long length, long source);
  }

  /** Fills buffers from where sources point. */
  interface Source {
    void read(long source, ByteBuffer into);
  }

  /** Some ranges, and never none. */
  private static final class Leaf {
    long[] fields = new long[4 * FIELDS];
    int used;
  }

  private final List<Leaf> leaves = new ArrayList<>(1);

  boolean isEmpty() {
    return leaves.isEmpty();
  }

  int count() {
    int fields = 0;
    for (int i = 0; i < leaves.size(); i++) {
      fields += leaves.get(i).used;
    }
    return fields / FIELDS;
  }

  void clear() {
    leaves.clear();
  }

  void add(long start, long length) {
    put(start, length, ZEROS);
  }

  /** Maps a range, over whatever was there. */
  void put(long start, long length, long source) {
    if (length == 0) {
      return;
    }
    long end = start + length;
    long slot = cutOut(start, end);
    if (slot != NO_SLOT && get(slot, END) == start && sourceAt(slot, start) == source) {
      set(slot, END, end);
    } else {
      slot = insertAfter(slot, start, end, source);
    }
    long next = after(slot);
    if (next != NO_SLOT && get(next, START) == end && get(next, SOURCE) == sourceAt(slot, end)) {
      set(slot, END, get(next, END));
      delete(next);
    }
  }

  /** Maps those parts of a range that are not mapped yet. */
  void putIfAbsent(long start, long length, long source) {
    for (long at = start; at < start + length; ) {
      long end = Math.min(start + length, runEnd(at));
      if (!intersects(at, 1)) {
        put(at, end - at, source == ZEROS ? ZEROS : source + (at - start));
      }
      at = end;
    }
  }

  void remove(long start, long length) {
    if (length > 0) {
      cutOut(start, start + length);
    }
  }

  /** Unmaps a range, and returns the last slot before it. */
  private long cutOut(long start, long end) {
    long slot = lastBefore(end);
    for (; slot != NO_SLOT && get(slot, END) > start; slot = lastBefore(end)) {
      long oldEnd = get(slot, END);
      if (oldEnd > end) {
        set(slot, END, end);
        insertAfter(slot, end, oldEnd, sourceAt(slot, end));
      } else if (get(slot, START) < start) {
        set(slot, END, start);
      } else {
        delete(slot);
      }
    }
    return slot;
  }

  boolean intersects(long start, long length) {
    long slot = lastBefore(start + length);
    return slot != NO_SLOT && get(slot, END) > start;
  }

  /** Returns where the range or the gap that holds a position ends. */
  long runEnd(long position) {
    long slot = lastBefore(position + 1);
    if (slot != NO_SLOT && get(slot, END) > position) {
      return get(slot, END);
    }
    long next = after(slot);
    return next == NO_SLOT ? Long.MAX_VALUE : get(next, START);
  }

  /** Returns where the range that holds a position starts. */
  long runStart(long position) {
    return get(lastBefore(position + 1), START);
  }

  /** Visits the pieces of a range that are mapped, or else those that are not. */
  void forEachPiece(long start, long length, boolean mapped, Visitor visitor) {
    for (long at = start; at < start + length; ) {
      long end = Math.min(start + length, runEnd(at));
      if (intersects(at, 1) == mapped) {
        visitor.visit(at, end - at, ZEROS);
      }
      at = end;
    }
  }

  void addAll(Extents others) {
    others.forEach((start, length, source) -> add(start, length));
  }

  void removeAll(Extents others) {
    others.forEach((start, length, source) -> remove(start, length));
  }

  /** Returns how many bytes are mapped. */
  long bytes() {
    long sum = 0;
    for (long slot = after(NO_SLOT); slot != NO_SLOT; slot = after(slot)) {
      sum += get(slot, END) - get(slot, START);
    }
    return sum;
  }

  void forEach(Visitor visitor) {
    for (long slot = after(NO_SLOT); slot != NO_SLOT; slot = after(slot)) {
      visitor.visit(get(slot, START), get(slot, END) - get(slot, START), get(slot, SOURCE));
    }
  }

  /** Lays the mapped bytes over a buffer that holds the file's bytes from a position on. */
  void copyOver(long start, ByteBuffer window, Source from) {
    long end = start + window.limit();
    long slot = lastBefore(end);
    for (; slot != NO_SLOT && get(slot, END) > start; slot = lastBefore(get(slot, START))) {
      long first = Math.max(start, get(slot, START));
      int length = (int) (Math.min(end, get(slot, END)) - first);
      ByteBuffer part = window.slice((int) (first - start), length);
      if (get(slot, SOURCE) == ZEROS) {
        Buffers.fillWithZeros(part);
      } else {
        from.read(sourceAt(slot, first), part);
      }
    }
  }

  private long sourceAt(long slot, long position) {
    long source = get(slot, SOURCE);
    return source == ZEROS ? ZEROS : source + (position - get(slot, START));
  }

  private static long slot(int leaf, int offset) {
    return (long) leaf << 32 | offset;
  }

  private Leaf leafOf(long slot) {
    return leaves.get((int) (slot >> 32));
  }

  private long get(long slot, int field) {
    return leafOf(slot).fields[(int) slot + field];
  }

  private void set(long slot, int field, long value) {
    leafOf(slot).fields[(int) slot + field] = value;
  }

  /** Returns the next slot; the first comes after {@link #NO_SLOT}. */
  private long after(long slot) {
    if (slot != NO_SLOT && (int) slot + FIELDS < leafOf(slot).used) {
      return slot + FIELDS;
    }
    int next = (int) (slot >> 32) + 1;
    return next < leaves.size() ? slot(next, 0) : NO_SLOT;
  }

  /** Returns the slot of the last range that starts before a position. */
  private long lastBefore(long position) {
    int leaf = -1;
    for (int high = leaves.size(); high - leaf > 1; ) {
      int middle = (leaf + high) >>> 1;
      if (leaves.get(middle).fields[START] < position) {
        leaf = middle;
      } else {
        high = middle;
      }
    }
    if (leaf < 0) {
      return NO_SLOT;
    }
    long[] fields = leaves.get(leaf).fields;
    int low = 0;
    for (int high = leaves.get(leaf).used / FIELDS; high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (fields[middle * FIELDS + START] < position) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return slot(leaf, low * FIELDS);
  }

  private long insertAfter(long slot, long start, long end, long source) {
    if (leaves.isEmpty()) {
      leaves.add(new Leaf());
    }
    int number = slot == NO_SLOT ? 0 : (int) (slot >> 32);
    int offset = slot == NO_SLOT ? 0 : (int) slot + FIELDS;
    Leaf leaf = leaves.get(number);
    if (leaf.used == MAX_LEAF) {
      Leaf upper = new Leaf();
      leaf.used = MAX_LEAF / 2;
      upper.used = MAX_LEAF / 2;
      upper.fields = Arrays.copyOfRange(leaf.fields, leaf.used, MAX_LEAF);
      leaves.add(number + 1, upper);
      if (offset > leaf.used) {
        offset -= leaf.used;
        leaf = upper;
        number++;
      }
    }
    if (leaf.used == leaf.fields.length) {
      leaf.fields = Arrays.copyOf(leaf.fields, 2 * leaf.used);
    }
    System.arraycopy(leaf.fields, offset, leaf.fields, offset + FIELDS, leaf.used - offset);
    leaf.fields[offset + START] = start;
    leaf.fields[offset + END] = end;
    leaf.fields[offset + SOURCE] = source;
    leaf.used += FIELDS;
    return slot(number, offset);
  }

  private void delete(long slot) {
    Leaf leaf = leafOf(slot);
    int offset = (int) slot;
    leaf.used -= FIELDS;
    System.arraycopy(leaf.fields, offset + FIELDS, leaf.fields, offset, leaf.used - offset);
    if (leaf.used == 0) {
      leaves.remove((int) (slot >> 32));
    }
  }
}
