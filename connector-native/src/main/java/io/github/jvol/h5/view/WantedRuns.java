package io.github.jvol.h5.view;

import io.github.jvol.connectors.chunk.FlatArrays;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * A bounded batch of the elements that a read wants from a virtual dataset, as runs of consecutive
 * ones. It knows which have been supplied, so that each is supplied once.
 */
final class WantedRuns {
  private static final int MAX_ELEMENTS = 1 << 23;
  private static final int MAX_RUNS = 1 << 16;

  /** Receives elements that are consecutive both in the read and in a mapping. */
  interface Match {
    void accept(long indexInRead, long indexInMapping, long count);
  }

  private final long firstIndex;
  private final BoundingBox box;
  private final BitSet supplied = new BitSet();
  private long[] offsets = new long[4];
  private int[] lengths = new int[4];
  private int runs;
  private int elements;

  private WantedRuns(Shape shape, long firstIndex) {
    this.firstIndex = firstIndex;
    box = new BoundingBox(shape);
  }

  static void inBatches(Region region, Consumer<WantedRuns> reader) {
    WantedRuns[] batch = {new WantedRuns(region.shape(), 0)};
    region.forEachRun(
        (index, offset, step, count) -> {
          for (long done = 0; done < count; ) {
            if (batch[0].elements == MAX_ELEMENTS || batch[0].runs == MAX_RUNS) {
              reader.accept(batch[0]);
              batch[0] = new WantedRuns(region.shape(), index + done);
            }
            done += batch[0].add(offset + done * step, step == 1 ? count - done : 1);
          }
        });
    reader.accept(batch[0]);
  }

  private int add(long offset, long count) {
    if (runs == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * runs);
      lengths = Arrays.copyOf(lengths, 2 * runs);
    }
    int length = (int) Math.min(count, MAX_ELEMENTS - elements);
    offsets[runs] = offset;
    lengths[runs++] = length;
    elements += length;
    box.add(offset, offset + length - 1);
    return length;
  }

  boolean meets(BoundingBox other) {
    return box.meets(other);
  }

  /** Visits the elements of an ascending region that are wanted and not yet supplied. */
  void forEachIn(Region mapped, Match visitor) {
    int position = 0;
    for (int i = 0; i < runs; position += lengths[i++]) {
      long start = offsets[i];
      if (lengths[i] == 1) {
        long index = supplied.get(position) ? -1 : mapped.indexOf(start);
        if (index >= 0) {
          visitor.accept(firstIndex + position, index, 1);
        }
        continue;
      }
      long shift = position - start;
      long first = countBefore(mapped, start);
      mapped.forEachRun(
          first,
          countBefore(mapped, start + lengths[i] - 1, true) - first,
          (index, offset, step, count) -> {
            int length = step == 1 ? (int) count : 1;
            for (long done = 0; done < count; done += length) {
              visitMissing((int) (offset + done * step + shift), index + done, length, visitor);
            }
          });
    }
  }

  private static long countBefore(Region region, long offset) {
    return countBefore(region, offset, false);
  }

  private static long countBefore(Region region, long offset, boolean included) {
    long exact = region.indexOf(offset);
    if (exact >= 0) {
      return included ? exact + 1 : exact;
    }
    long low = 0;
    long[] found = {0};
    for (long high = region.count(); low < high; ) {
      long middle = (low + high) >>> 1;
      region.forEachRun(middle, 1, (index, at, step, count) -> found[0] = at);
      if (found[0] < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void visitMissing(int position, long indexInMapping, int count, Match visitor) {
    // A search in the whole set would run on to its end for every short run.
    BitSet here = supplied.get(position, position + count);
    for (int at = here.nextClearBit(0); at < count; ) {
      int next = here.nextSetBit(at);
      int end = next < 0 ? count : next;
      visitor.accept(firstIndex + position + at, indexInMapping + at, end - at);
      at = here.nextClearBit(end);
    }
  }

  void markSupplied(long indexInRead, long count) {
    int position = (int) (indexInRead - firstIndex);
    supplied.set(position, position + (int) count);
  }

  /** Supplies one element for all that are left. */
  void fillRest(Elements fill, ElementSink sink) {
    visitMissing(
        0, 0, elements, (index, unused, count) -> FlatArrays.repeat(fill, index, count, sink));
  }
}
